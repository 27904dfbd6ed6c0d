// Substitution in expressions.
#include "ast/builtins.h"
#include "diag/templates_diags.h"
#include "front/sema/cxx/coroutines.h"
#include "front/sema/cxx/deferred.h"
#include "front/sema/expressions.h"
#include "front/sema/overload/overloads.h"
#include "front/sema/templates/substituter.h"

namespace quern {

namespace {

// Makes lookup see what it saw where an operator was written. The rights of access stay.
class [[nodiscard]] WrittenPosition {
 public:
  WrittenPosition(Sema& s, const DependentExpr& node, bool is_elsewhere)
      : rights_(s.access_context, s.access_context ? s.access_context : s.context()),
        scope_(s.scope, is_elsewhere && node.scope ? shared_scope_of(s, *node.scope) : s.scope),
        horizon_(s.horizon, is_elsewhere && node.scope ? node.horizon : s.horizon) {}

 private:
  ScopedValue<Decl*> rights_;
  ScopedValue<Scope*> scope_;
  ScopedValue<u32> horizon_;
};

bool is_form(const Expr* expr, Form form) {
  return expr && expr->kind == ExprKind::Dependent && expr->as<DependentExpr>().form == form;
}

bool takes_address_of_name(const DependentExpr& node) {
  return node.form == Form::Unary && node.op == Operator::AddressOf && is_form(node.operands[0], Form::Name) &&
         !node.operands[0]->is_parenthesized;
}

bool has_unevaluated_operand(Form form) {
  return form == Form::Sizeof || form == Form::Alignof || form == Form::Noexcept;
}

bool is_dependent(QualType type) { return type && type->is_dependent(); }

// An overload set as a bare name, which is all that equivalence compares.
DependentExpr name_of_set(const OverloadsExpr& set) {
  DependentExpr node{};
  node.form = Form::Name;
  node.loc = set.loc;
  node.name = set.name;
  node.template_args = set.explicit_args;
  return node;
}

}  // namespace

Expr* value_of_empty_fold(Sema& s, Operator op, SourceLoc loc) {
  if (op == Operator::LogicalAnd || op == Operator::LogicalOr) return s.make_bool(op == Operator::LogicalAnd, loc);
  if (op != Operator::Comma) return s.error(loc, Diag::FoldIsEmpty, spelling(op));
  return s.make_void(loc);
}

Expr* Substituter::expression(Expr* pattern, NameUse use) {
  if (pattern && forgets_lookup_ && pattern->kind == ExprKind::Overloads)
    return make_dependent(s_, name_of_set(pattern->as<OverloadsExpr>()));
  if (!pattern || !(pattern->traits & wanted_)) return pattern;
  if (has_failed()) return s_.make_error(pattern->loc);
  s_.take_template_step(pattern->loc);
  if (pattern->kind == ExprKind::Braces) return braces(pattern->as<BracesExpr>());
  Expr* result = dependent(pattern->as<DependentExpr>(), use);
  if (pattern->is_parenthesized && !result->is_dependent() && result->kind != ExprKind::Integer)
    result->is_parenthesized = true;
  return result;
}

bool Substituter::append(Expr* pattern, ExprList& out) {
  if (!is_form(pattern, Form::Expansion) || !(pattern->traits & wanted_)) {
    const Expr* made = out.push_back(expression(pattern));
    return !made || !made->is_error();
  }
  DependentExpr node = pattern->as<DependentExpr>();
  const Packs packs = packs_in(node.operands[0]);
  if (packs.is_error) return false;
  for (u32 index = 0; index < (packs.is_known ? packs.length : 1); ++index) {
    const ScopedValue chosen(element_, packs.is_known ? index : kNoElement);
    Expr* made = expression(node.operands[0]);
    if (made->is_error()) return false;
    out.push_back(!packs.is_known || packs.is_open(index) ? make_dependent(s_, node, {&made, 1}) : made);
  }
  return true;
}

Expr* Substituter::braces(const BracesExpr& pattern) {
  ExprList items;
  for (Expr* item : pattern.items) {
    if (!append(item, items)) return s_.make_error(pattern.loc);
  }
  BracesExpr* made = s_.nodes.make<BracesExpr>(pattern);
  made->items = s_.nodes.copy(items);
  made->traits = 0;
  for (const Expr* item : items) made->traits |= item->traits;
  if (items.size() != pattern.items.size()) made->designators = {};
  return made;
}

bool Substituter::substitute_operands(const DependentExpr& pattern, ExprList& out) {
  const ScopedValue unevaluated(s_.is_unevaluated, s_.is_unevaluated || has_unevaluated_operand(pattern.form));
  std::span<Expr*> rest = pattern.operands;
  if (pattern.form == Form::Call) {
    if (out.push_back(expression(rest[0], NameUse::Call))->is_error()) return false;
    rest = rest.subspan(1);
  }
  return std::all_of(rest.begin(), rest.end(), [&](Expr* operand) { return append(operand, out); });
}

Expr* Substituter::keep(DependentExpr& node, std::span<Expr*> operands) {
  if (node.form != Form::Opaque) node.traits = 0;
  if (!forgets_lookup_) return make_dependent(s_, node, operands);
  node.scope = s_.global;
  node.horizon = 0;
  return make_dependent(s_, node, node.form == Form::Name ? std::span<Expr*>() : operands);
}

Expr* Substituter::dependent(const DependentExpr& pattern, NameUse use) {
  if (pattern.form == Form::Fold) return fold(pattern);
  if (pattern.form == Form::Local) return local(pattern);
  if (pattern.form == Form::Requires && !forgets_lookup_) return requirements(pattern);
  DependentExpr node = pattern;
  if (is_in_type_) node.loc = loc_;
  const SourceLoc loc = node.loc;
  ExprList operands;
  if (takes_address_of_name(pattern)) {
    // Once the name is known it takes the address itself.
    Expr* operand = operands.push_back(expression(pattern.operands[0], NameUse::Address));
    return operand->is_dependent() ? keep(node, operands) : operand;
  }
  const bool had_cleanups = s_.needs_cleanups;
  if (!substitute_operands(pattern, operands)) return s_.make_error(loc);
  if (has_unevaluated_operand(node.form)) s_.needs_cleanups = had_cleanups;
  if (node.form == Form::New) {
    node.index = 0;
    for (Expr* placement : pattern.operands.first(pattern.index)) {
      const Packs packs = is_form(placement, Form::Expansion) ? packs_in(placement->as<DependentExpr>().operands[0])
                                                              : Packs{.is_known = false};
      node.index += packs.is_known ? packs.length : 1;
    }
  }

  node.operand_type = type(node.operand_type);
  node.conversion_type = type(node.conversion_type);
  if (node.template_args && !(node.template_args = list(node.template_args))) return s_.make_error(loc);
  if (node.decl && node.decl->is<Template>() && node.decl->is_templated) {
    const TemplateArg member = type(s_.types.template_name(&node.decl->as<Template>()));
    if (has_error(member)) return s_.make_error(loc);
    if (member->kind == TypeKind::TemplateName) node.decl = member->as<TemplateNameType>().decl;
  }
  for (const QualType part : {node.operand_type, node.conversion_type}) {
    if (part && has_error(part)) return s_.make_error(loc);
  }

  if (node.form == Form::Argument) return expression_for_argument(s_, node.operand_type, loc);
  if (node.form == Form::SizeofPack) {
    const std::span<const TemplateArg> counted = node.operand_type->as<PackType>().elements;
    if (std::none_of(counted.begin(), counted.end(), is_expansion))
      return s_.make_integer(s_.types.size_type(), counted.size(), loc);
  }
  const bool is_integer_pack = node.form == Form::Builtin && static_cast<Builtin>(node.index) == Builtin::IntegerPack;
  if (is_integer_pack && element_ != kNoElement) return s_.make_integer(operands[0]->type.unqualified(), element_, loc);
  const bool is_lambda = node.form == Form::Opaque && node.template_args && !levels_.empty();
  const bool stays = is_dependent(node.operand_type) || is_dependent(node.conversion_type) ||
                     is_dependent(node.template_args) || (node.decl && node.decl->is_templated && !is_lambda) ||
                     is_integer_pack || std::any_of(operands.begin(), operands.end(), [](const Expr* operand) {
                       return operand && operand->is_dependent();
                     });
  // A destructor's name waits for the call around it.
  const bool completes_call = node.form == Form::Call && is_form(operands[0], Form::Destructor) &&
                              operands.size() == 1 && !operands[0]->as<DependentExpr>().operand_type->is_dependent() &&
                              !operands[0]->as<DependentExpr>().operands[0]->is_dependent();
  return stays && !completes_call ? keep(node, operands) : build(node, operands, use);
}

Expr* Substituter::build(const DependentExpr& node, std::span<Expr*> operands, NameUse use) {
  const SourceLoc loc = node.loc;
  const QualType type = node.operand_type;
  Expr* first = operands.empty() ? nullptr : operands[0];
  switch (node.form) {
  case Form::FunctionParam: {
    const QualType declared = type->is_array() || type->is_function() ? s_.types.decay(type) : type;
    return s_.make_expr<VariableExpr>(ExprKind::Variable, Category::LValue, declared.non_reference(), loc,
                                      &make_hidden_variable(s_, declared, nullptr, loc));
  }
  case Form::This: return s_.make_this(type, loc);
  case Form::Name: return name(node, operands, use);
  case Form::Member: return build_member_access(s_, first, node.op == Operator::Arrow, written_name(node), use);
  case Form::Unary:
  case Form::Binary: {
    if (node.op == Operator::CoAwait) return (node.index ? build_co_yield : build_co_await)(s_, first, loc);
    const WrittenPosition position(s_, node, !levels_.empty());
    return node.form == Form::Unary ? build_unary(s_, node.op, first, loc)
                                    : build_binary(s_, node.op, first, operands[1], loc);
  }
  case Form::Conditional: return build_conditional(s_, first, operands[1], operands[2], loc);
  case Form::Call: return call(operands, loc);
  case Form::CStyleCast:
  case Form::StaticCast:
  case Form::DynamicCast:
  case Form::ConstCast:
  case Form::ReinterpretCast: return build_cxx_cast(s_, node.form, type, first, loc);
  case Form::Construct:
    return build_construction(s_, type, {node.has_braces ? InitStyle::DirectList : InitStyle::Direct, operands, loc},
                              loc);
  case Form::Sizeof: return type ? build_sizeof(s_, TypeName{type}, loc) : build_sizeof(s_, first, loc);
  case Form::Alignof: return type ? build_alignof(s_, TypeName{type}, loc) : build_alignof(s_, first, loc);
  case Form::Typeid: return build_typeid(s_, type, first, loc);
  case Form::Noexcept: return build_noexcept(s_, first, loc);
  case Form::New: return allocation(node, operands);
  case Form::Delete: return build_delete(s_, first, node.op == Operator::DeleteArray, node.is_global, loc);
  case Form::Throw: return build_throw(s_, first, loc);
  case Form::Builtin:
    return build_dependent_builtin(s_, static_cast<Builtin>(node.index),
                                   node.template_args ? node.template_args->elements : std::span<const TemplateArg>(),
                                   operands, loc);
  default: {
    if (node.form == Form::Opaque && node.template_args)
      return parse_deferred_lambda(s_, node.decl->as<Record>(), node.template_args, type ? type.record() : nullptr,
                                   loc);
    DependentExpr kept = node;
    return keep(kept, operands);
  }
  }
}

Expr* Substituter::local(const DependentExpr& node) {
  const ParamPack* pack = node.decl->try_as<ParamPack>();
  if (!pack || element_ == kNoElement) return const_cast<DependentExpr*>(&node);
  return refer_to_local(s_, *pack->elements[element_], node.loc);
}

QualifiedName Substituter::written_name(const DependentExpr& node) {
  QualifiedName written{.name = node.name, .loc = node.loc, .type = node.conversion_type, .args = node.template_args};
  if (node.operand_type) written.qualifier = qualifier_for(s_, node.operand_type, node.loc);
  if (node.conversion_type) written.kind = FunctionKind::Conversion;
  return written;
}

Expr* Substituter::name(const DependentExpr& node, std::span<Expr*> operands, NameUse use) {
  if (!operands.empty()) {
    OverloadsExpr* set = s_.nodes.make<OverloadsExpr>(operands[0]->as<OverloadsExpr>());
    set->explicit_args = node.template_args;
    set->has_address |= use == NameUse::Address;
    return set;
  }
  const QualifiedName written = written_name(node);
  if (written.qualifier.is_error()) return s_.make_error(node.loc);
  Lookup lookup;
  if (node.decl) {
    lookup.found.push_back({node.decl, Access::Public});
  } else if (written.qualifier.context) {
    lookup_qualified(s_, *written.qualifier.context, node.name, lookup);
  } else {
    const WrittenPosition position(s_, node, !levels_.empty());
    lookup_unqualified(s_, node.name, lookup);
  }
  return build_id_expression(s_, written, lookup, use);
}

Expr* Substituter::call(std::span<Expr*> operands, SourceLoc loc) {
  if (!is_form(operands[0], Form::Destructor)) return build_call(s_, operands[0], operands.subspan(1), loc);
  const auto& callee = operands[0]->as<DependentExpr>();
  const QualifiedName written{.name = s_.cxx_state->destructor_name,
                              .kind = FunctionKind::Destructor,
                              .loc = callee.loc,
                              .type = callee.operand_type};
  return build_destructor_call(s_, callee.operands[0], callee.op == Operator::Arrow, written);
}

Expr* Substituter::allocation(const DependentExpr& node, std::span<Expr*> operands) {
  NewSyntax syntax{.is_global = node.is_global,
                   .placement = operands.first(node.index),
                   .type = node.operand_type,
                   .count = operands[node.index]};
  const InitStyle style = node.has_braces   ? InitStyle::DirectList
                          : node.has_parens ? InitStyle::Direct
                                            : InitStyle::Default;
  syntax.initializer = {style, operands.subspan(node.index + 1), node.loc};
  const auto* array = syntax.type->is_array() ? &syntax.type->as<ArrayType>() : nullptr;
  if (array && array->bound == ArrayBound::Unknown && !syntax.count && node.has_braces) {
    syntax.has_empty_bound = true;
    syntax.type = syntax.type.element();
  }
  return build_new(s_, syntax, node.loc);
}

Expr* Substituter::fold(const DependentExpr& pattern) {
  const bool is_right_fold = pattern.operands[0] && (pattern.operands[0]->traits & kUnexpandedPack);
  Expr* repeated = pattern.operands[!is_right_fold];
  Expr* initial = expression(pattern.operands[is_right_fold]);
  const Packs packs = packs_in(repeated);
  if (packs.is_error || (initial && initial->is_error())) return s_.make_error(pattern.loc);
  const ScopedValue outside(element_, kNoElement);
  if (!packs.is_known || !packs.shape.empty()) {
    DependentExpr node = pattern;
    Expr* operands[] = {initial, expression(repeated)};
    if (operands[1]->is_error()) return operands[1];
    if (is_right_fold) std::swap(operands[0], operands[1]);
    return keep(node, operands);
  }

  ExprList items;
  if (initial && !is_right_fold) items.push_back(initial);
  for (element_ = 0; element_ < packs.length; ++element_) {
    if (items.push_back(expression(repeated))->is_error()) return items.back();
  }
  if (initial && is_right_fold) items.push_back(initial);
  if (items.empty()) return value_of_empty_fold(s_, pattern.op, pattern.loc);
  if (is_right_fold) std::reverse(items.begin(), items.end());
  const WrittenPosition position(s_, pattern, !levels_.empty());
  Expr* result = items[0];
  for (Expr* item : std::span(items).subspan(1)) {
    result = build_binary(s_, pattern.op, is_right_fold ? item : result, is_right_fold ? result : item, pattern.loc);
  }
  return result;
}

std::optional<u32> Substituter::integer_pack_length(const Expr* operand) {
  if (operand->is_error()) return {};
  const std::optional<i128> length = require_integer_constant(s_, const_cast<Expr*>(operand), "the length of a pack");
  if (!length) return {};
  if (*length >= 0 && *length <= limits::kPackLength) return static_cast<u32>(*length);
  s_.report(operand->loc, Diag::PackLengthOutOfRange, limits::kPackLength);
  return {};
}

}  // namespace quern
