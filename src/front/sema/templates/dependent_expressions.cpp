// Making dependent expressions, and the expressions that exist only for templates: expansions, folds and `sizeof...`.
#include "ast/builtins.h"
#include "ast/constant_parts.h"
#include "diag/expressions_diags.h"
#include "diag/templates_diags.h"
#include "front/sema/builtins.h"
#include "front/sema/classes/classes.h"
#include "front/sema/classes/special_members.h"
#include "front/sema/cxx/expressions.h"
#include "front/sema/expressions.h"
#include "front/sema/library.h"
#include "front/sema/templates/substituter.h"
#include "front/sema/types.h"

namespace quern {

namespace {

constexpr Traits kExpressionTraits = kDependent | kUnexpandedPack | kHasSugar;

bool is_pack_variable(const Decl& decl) { return decl.is<Variable>() && is_expansion(decl.as<Variable>().type); }

bool looks_up_operator(Form form) { return form == Form::Unary || form == Form::Binary || form == Form::Fold; }

Traits traits_of(const DependentExpr& node) {
  Traits traits = kDependent | node.traits;
  for (const QualType part : {node.operand_type, node.conversion_type, QualType(node.template_args)}) {
    if (part) traits |= part->traits;
  }
  for (const Expr* operand : node.operands) {
    if (operand) traits |= operand->kind == ExprKind::Overloads ? kHasSugar : operand->traits;
  }
  if (node.scope) traits |= kHasSugar;
  if (node.form == Form::Local && (node.decl->is<ParamPack>() || is_pack_variable(*node.decl)))
    traits |= kUnexpandedPack;
  if (node.form == Form::Builtin && static_cast<Builtin>(node.index) == Builtin::IntegerPack) traits |= kUnexpandedPack;
  if (node.form == Form::Expansion || node.form == Form::Fold) traits &= ~kUnexpandedPack;
  return traits & kExpressionTraits;
}

u32 hash_of(const DependentExpr& node) {
  u64 hash =
      hash_words(static_cast<u64>(node.form) << 8 | static_cast<u8>(node.op), u64{node.index} << 32 | node.horizon,
                 node.name, node.decl, node.operand_type.bits(), node.template_args);
  for (const Expr* operand : node.operands) hash = hash_combine(hash, hash_expression(operand));
  return hash_words(hash);
}

Expr* expression_for_address(Sema& s, const ValueType& value, SourceLoc loc) {
  Decl& decl = *value.decl;
  const QualType type = value.type;
  if (const Field* field = decl.try_as<Field>()) {
    return s.make_expr<MemberAddressExpr>(ExprKind::MemberAddress, Category::PRValue, type, loc, &decl,
                                          value.value ? static_cast<u64>(value.value) : field->offset);
  }
  Expr* object = decl.is<Function>() ? refer_to_function(s, decl.as<Function>(), loc)
                                     : refer_to_variable(s, decl.as<Variable>(), loc);
  if (object->is_error()) return object;
  if (type->is_member_pointer())
    return s.make_expr<MemberAddressExpr>(ExprKind::MemberAddress, Category::PRValue, type, loc, &decl, u64{0});
  if (type->is_record()) return object;
  SubobjectPath path;
  if (!path.find(object->type, value.value, type.pointee()) && value.value != 0)
    return s.error(loc, Diag::TemplateArgumentNamesNoPart, decl);
  for (const SubobjectPath::Step& step : path.steps) {
    object = step.field  ? refer_to_field(s, object, *step.field, loc)
             : step.base ? refer_to_base(s, object, *step.base)
                         : build_builtin_binary(s, Operator::Subscript, object,
                                                s.make_integer(s.types.size_type(), step.index, loc), loc);
  }
  if (type->is_reference()) return s.make_convert(Conversion::NoOp, object, type.pointee(), Category::LValue);
  return s.make_convert(Conversion::NoOp, build_builtin_unary(s, Operator::AddressOf, object, loc), type);
}

Expr* build_bit_cast(Sema& s, QualType type, Expr* operand, SourceLoc loc) {
  if (!require_complete(s, type, loc, "the result") || !require_complete(s, operand->type, loc, "the operand"))
    return s.make_error(loc);
  const auto refuse = [&](const char* why) { return s.error(loc, Diag::BitCastMismatch, operand->type, type, why); };
  if (size_of(type) != size_of(operand->type)) return refuse("their sizes differ");
  if (type->is_array() || !is_trivially_copyable(s, type) || !is_trivially_copyable(s, operand->type)) {
    return refuse("both must be trivially copyable");
  }
  if (operand->is_glvalue()) operand = s.make_convert(Conversion::Load, operand, operand->type.unqualified());
  return s.make_convert(Conversion::BitCast, operand, type.unqualified());
}

}  // namespace

Expr* make_dependent(Sema& s, DependentExpr node, std::span<Expr* const> operands) {
  node.kind = ExprKind::Dependent;
  node.type = s.types.basic(TypeKind::Unknown);
  node.operands = s.arena.copy(operands);
  if (looks_up_operator(node.form) && !node.scope) {
    node.scope = &enclosing_namespace(*s.context());
    node.horizon = std::min(s.horizon, s.next_sequence);
  }
  node.traits = traits_of(node);
  node.hash = hash_of(node);
  return s.arena.make<DependentExpr>(node);
}

Expr* expression_for_argument(Sema& s, TemplateArg arg, SourceLoc loc) {
  if (has_error(arg)) return s.make_error(loc);
  if (const auto* written = arg->try_as<ExpressionType>()) {
    if (written->expr->kind != ExprKind::Variable) return written->expr;
    // All the arguments that name one variable share a node.
    Expr* name = s.nodes.make<VariableExpr>(written->expr->as<VariableExpr>());
    name->loc = loc;
    return name;
  }
  const auto* value = arg->try_as<ValueType>();
  if (!value) {
    DependentExpr node = dependent_node(Form::Argument, loc);
    node.operand_type = arg;
    return make_dependent(s, node);
  }
  if (value->decl) return expression_for_address(s, *value, loc);
  if (value->type->is_floating()) {
    return s.make_expr<FloatingExpr>(ExprKind::Floating, Category::PRValue, value->type, loc,
                                     Real::from_bits(s.types.float_format(value->type), value->value));
  }
  if (value->type->is_member_pointer()) return s.make_expr<Expr>(ExprKind::Zero, Category::PRValue, value->type, loc);
  return s.make_integer(value->type, value->value, loc);
}

void expand_pack(Sema& s, Expr* pattern, SmallVector<Expr*, 8>& out, SourceLoc loc) {
  if (!(pattern->traits & kUnexpandedPack))
    return void(out.push_back(pattern->is_error() ? pattern : s.error(loc, Diag::PackIsMissing)));
  const u32 before = out.size();
  if (Substituter(s, {}, loc).append(make_dependent(s, dependent_node(Form::Expansion, loc), {&pattern, 1}), out))
    return;
  out.truncate(before);
  out.push_back(s.make_error(loc));
}

void expand_pack(Sema& s, TemplateArg pattern, ArgList& out, SourceLoc loc) {
  if (!(pattern->traits & kUnexpandedPack))
    return void(out.push_back(has_error(pattern) ? pattern : s.type_error(loc, Diag::PackIsMissing)));
  const u32 before = out.size();
  Substituter substituter(s, {}, loc);
  if (!substituter.packs_in(pattern).is_known) return void(out.push_back(s.types.expansion(pattern)));
  if (substituter.append(s.types.expansion(pattern), out)) return;
  out.truncate(before);
  out.push_back(s.types.error());
}

u32 expansion_length(Sema& s, TemplateArg pattern, Levels levels) {
  return Substituter(s, levels, {}).packs_in(pattern).length;
}

Expr* build_fold(Sema& s, Operator op, Expr* left, Expr* right, SourceLoc loc) {
  if ((left && left->is_error()) || (right && right->is_error())) return s.make_error(loc);
  const auto has_pack = [](const Expr* operand) { return operand && (operand->traits & kUnexpandedPack); };
  if (has_pack(left) == has_pack(right))
    return s.error(loc, has_pack(left) ? Diag::FoldHasTwoPacks : Diag::PackIsMissing);
  DependentExpr node = dependent_node(Form::Fold, loc);
  node.op = op;
  Expr* operands[] = {left, right};
  return substitute(s, make_dependent(s, node, operands), {});
}

Expr* build_sizeof_pack(Sema& s, Decl& pack, SourceLoc loc) {
  pack.is_used = true;
  if (const ParamPack* known = pack.try_as<ParamPack>())
    return s.make_integer(s.types.size_type(), known->elements.size(), loc);
  const TemplateParam* param = pack.try_as<TemplateParam>();
  if (param ? !param->is_pack : !is_pack_variable(pack)) return s.error(loc, Diag::NameIsNotPack, pack.name);
  if (const auto* bound = param ? param->arg->try_as<BoundPackType>() : nullptr) {
    return s.make_integer(s.types.size_type(), bound->pack->elements.size(), loc);
  }
  const TemplateArg counted = param ? s.types.expansion(param->arg) : pack.as<Variable>().type;
  DependentExpr node = dependent_node(Form::SizeofPack, loc);
  node.operand_type = s.types.pack({&counted, 1});
  return make_dependent(s, node);
}

Expr* build_dependent_builtin(Sema& s, Builtin builtin, std::span<const TemplateArg> types, std::span<Expr*> operands,
                              SourceLoc loc) {
  const bool is_wrong =
      std::any_of(types.begin(), types.end(), has_error) ||
      std::any_of(operands.begin(), operands.end(), [](const Expr* operand) { return operand->is_error(); });
  if (is_wrong) return s.make_error(loc);
  const bool takes_operand = builtin == Builtin::IntegerPack || builtin == Builtin::BitCast;
  if (takes_operand && operands.size() != 1)
    return s.error(loc, Diag::BuiltinTakesOneValue, builtin_info(builtin).name);
  const bool has_dependent_type =
      std::any_of(types.begin(), types.end(), [](QualType type) { return type->is_dependent(); });
  if (has_dependent_type || any_dependent(operands) || builtin == Builtin::IntegerPack) {
    DependentExpr node = dependent_node(Form::Builtin, loc);
    node.index = static_cast<u32>(builtin);
    if (!types.empty()) node.template_args = s.types.pack(types);
    return make_dependent(s, node, operands);
  }
  if (builtin == Builtin::BitCast) return build_bit_cast(s, types[0], operands[0], loc);
  if (builtin == Builtin::VaArgSyntax) return build_va_arg(s, operands[0], types[0], loc);
  if (builtin == Builtin::ConvertVector) return build_convert_vector(s, operands[0], types[0], loc);
  if (builtin == Builtin::Offsetof) return build_offsetof(s, operands[0], loc);
  if (builtin_info(builtin).kind == BuiltinKind::Trait) return evaluate_trait(s, builtin, types, loc);
  return check_builtin_call(s, builtin, loc, operands);
}

bool check_packs_expanded(Sema& s, Traits traits, SourceLoc loc) {
  // The lambda may stand in an expansion.
  if (s.in_template() && s.function && s.function->lambda) return true;
  if (traits & kUnexpandedPack) s.report(loc, Diag::PackIsNotExpanded);
  return !(traits & kUnexpandedPack);
}

bool check_substituted(Sema& s, Traits traits, SourceLoc loc) {
  if (!(traits & kDependent)) return true;
  if (s.in_template() || (traits & kUnexpandedPack)) return check_packs_expanded(s, traits, loc);
  // Some expressions keep no tree that could be substituted.
  s.report(loc, Diag::NotImplemented, "this form of expression in the declaration of a template");
  return false;
}

}  // namespace quern
