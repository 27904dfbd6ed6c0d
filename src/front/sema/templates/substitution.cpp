// Substitution in types and template arguments, the expansion of packs, and equivalence.
#include "ast/builtins.h"
#include "diag/templates_diags.h"
#include "front/sema/cxx/members.h"
#include "front/sema/templates/substituter.h"
#include "front/sema/types.h"

namespace quern {

void PartVisitor::walk(QualType type) {
  if (!type || !type->is_dependent() || !enter(type)) return;
  if (const auto* wrapper = type->try_as<WrapperType>()) walk(wrapper->inner);
  switch (type->kind) {
  case TypeKind::MemberPointer: return walk(type->as<MemberPointerType>().owner);
  case TypeKind::Array:
  case TypeKind::Vector: return walk(type->as<ArrayType>().count_argument);
  case TypeKind::Function:
    walk(type->as<FunctionType>().result);
    for (const QualType param : type->as<FunctionType>().params) walk(param);
    return walk(type->as<FunctionType>().noexcept_argument);
  case TypeKind::Pack:
    for (const TemplateArg element : type->as<PackType>().elements) walk(element);
    return;
  case TypeKind::Auto: walk(type->as<AutoType>().constraint); return walk(type->as<AutoType>().deduced_template);
  case TypeKind::Specialization:
    walk(type->as<SpecializationType>().name);
    return walk(type->as<SpecializationType>().args);
  case TypeKind::DependentName: return walk(type->as<DependentNameType>().qualifier);
  case TypeKind::Decltype:
  case TypeKind::Expression: return walk(type->as<ExpressionType>().expr);
  default: return;
  }
}

void PartVisitor::walk(const Expr* expr) {
  if (!expr || !expr->is_dependent()) return;
  if (expr->kind == ExprKind::Braces) {
    for (const Expr* item : expr->as<BracesExpr>().items) walk(item);
    return;
  }
  const auto& node = expr->as<DependentExpr>();
  if (!enter(node)) return;
  walk(node.operand_type);
  walk(node.conversion_type);
  walk(node.template_args);
  for (const Expr* operand : node.operands) walk(operand);
}

class Substituter::PackFinder final : public PartVisitor {
 public:
  explicit PackFinder(Substituter& owner) : owner_(owner), outside_(owner.element_, kNoElement) {}

  Packs result() {
    packs_.is_known &= has_length_;
    return packs_;
  }

 private:
  bool enter(QualType type) override {
    if (!(type->traits & kUnexpandedPack)) return false;
    if (const auto* bound = type->try_as<BoundPackType>()) {
      add(owner_.bound_elements(*bound));
    } else if (const auto* param = type->try_as<ParameterType>()) {
      const TemplateArg arg = owner_.argument_for(*param);
      arg ? add(&arg->as<PackType>()) : void(packs_.is_known = false);
    }
    return true;
  }

  bool enter(const DependentExpr& node) override {
    if (!(node.traits & kUnexpandedPack)) return false;
    if (node.form == Form::Local && node.decl->is<ParamPack>()) {
      add(node.decl->as<ParamPack>().elements.size(), {});
    } else if (node.form == Form::Local || node.form == Form::Opaque) {
      packs_.is_known = false;
    } else if (node.form == Form::Builtin && static_cast<Builtin>(node.index) == Builtin::IntegerPack) {
      const Expr* operand = owner_.expression(node.operands[0]);
      if (operand->is_dependent()) return packs_.is_known = false;
      const std::optional<u32> length = owner_.integer_pack_length(operand);
      length ? add(*length, {}) : void(packs_.is_error = true);
      return false;
    }
    return true;
  }

  void add(TemplateArgs pack) { pack ? add(pack->elements.size(), pack->elements) : void(packs_.is_error = true); }

  void add(u32 length, std::span<const TemplateArg> elements) {
    const bool is_open = std::any_of(elements.begin(), elements.end(), is_expansion);
    if (!std::exchange(has_length_, true)) {
      packs_.length = length;
      if (is_open) packs_.shape = elements;
    } else if (is_open || !packs_.shape.empty()) {
      const auto alike = [](TemplateArg a, TemplateArg b) { return is_expansion(a) == is_expansion(b); };
      packs_.is_known &= std::equal(elements.begin(), elements.end(), packs_.shape.begin(), packs_.shape.end(), alike);
    } else if (length != packs_.length && !std::exchange(packs_.is_error, true)) {
      owner_.s_.report(owner_.loc_, Diag::PackLengthsDiffer, packs_.length, length);
    }
  }

  Substituter& owner_;
  ScopedValue<u32> outside_;
  Packs packs_;
  bool has_length_ = false;
};

Substituter::Substituter(Sema& s, Levels levels, SourceLoc loc) : s_(s), loc_(loc) {
  for (const TemplateArgs level : levels) levels_.push_back(level->elements);
}

Substituter::Substituter(Sema& s, const Template& templ, std::span<const TemplateArg> args, SourceLoc loc)
    : s_(s), loc_(loc) {
  levels_.resize(templ.depth);
  levels_.push_back(args);
}

TemplateArg Substituter::normalize(Sema& s, TemplateArg arg, Aliases aliases) {
  if (!arg || !(arg->traits & kHasSugar)) return arg;
  const Attempt attempt(s, nullptr);
  Substituter substituter(s, {}, {});
  substituter.wanted_ = kHasSugar;
  substituter.aliases_ = aliases;
  substituter.forgets_lookup_ = true;
  const TemplateArg plain =
      is_expansion(arg) ? s.types.expansion(substituter.type(arg.pointee())) : substituter.type(arg);
  return attempt.failed() || has_error(plain) ? arg : plain;
}

Substituter::Packs Substituter::packs_in(TemplateArg pattern) {
  PackFinder finder(*this);
  finder.walk(pattern);
  return finder.result();
}

Substituter::Packs Substituter::packs_in(const Expr* pattern) {
  PackFinder finder(*this);
  finder.walk(pattern);
  return finder.result();
}

TemplateArg Substituter::element(TemplateArg pattern, u32 index) {
  const ScopedValue chosen(element_, index);
  return type(pattern);
}

bool Substituter::append(TemplateArg pattern, ArgList& out) {
  if (!is_expansion(pattern) || !(pattern->traits & wanted_)) return !has_error(out.push_back(type(pattern)));
  pattern = pattern.pointee();
  const auto* param = pattern.qualifiers() ? nullptr : pattern->try_as<ParameterType>();
  const auto make_room = [&](u64 length) {
    if (out.size() + length > limits::kPackLength) s_.diags.fatal(loc_, Diag::PackTooLong, limits::kPackLength);
    s_.template_work += length;
  };
  if (const TemplateArg pack = param ? argument_for(*param) : TemplateArg()) {
    make_room(pack->as<PackType>().elements.size());
    return out.append(pack->as<PackType>().elements), true;
  }
  const Packs packs = packs_in(pattern);
  if (packs.is_error) return false;
  if (!packs.is_known) {
    const TemplateArg kept = element(pattern, kNoElement);
    // An alias that dropped the pack leaves nothing that says how long it is.
    return !has_error(out.push_back(s_.types.expansion(kept->traits & (kUnexpandedPack | kHasError) ? kept : pattern)));
  }
  make_room(packs.length);
  for (u32 index = 0; index < packs.length; ++index) {
    const TemplateArg made = element(pattern, index);
    if (has_error(made)) return false;
    out.push_back(packs.is_open(index) ? s_.types.expansion(made) : made);
  }
  return true;
}

bool Substituter::append_all(std::span<const TemplateArg> patterns, ArgList& out) {
  for (const TemplateArg pattern : patterns) {
    const auto* param = pattern.qualifiers() ? nullptr : pattern->try_as<ParameterType>();
    if (const TemplateArg arg = param && !param->is_pack ? argument_for(*param) : TemplateArg()) {
      out.push_back(arg);
      continue;
    }
    const auto* pack = pattern->try_as<PackType>();
    if (!(pack ? append_all(pack->elements, out) : append(pattern, out))) return false;
  }
  return true;
}

// Null after an error.
TemplateArgs Substituter::list(TemplateArgs pattern) {
  if (!(pattern->traits & wanted_)) return pattern;
  ArgList elements;
  for (const TemplateArg element : pattern->elements) {
    if (!append(element, elements)) return nullptr;
  }
  return s_.types.pack(elements);
}

TemplateArg Substituter::argument_for(const ParameterType& param) const {
  const bool is_given = param.depth < levels_.size() && param.index < levels_[param.depth].size();
  return is_given ? levels_[param.depth][param.index] : TemplateArg();
}

TemplateArg Substituter::parameter(const ParameterType& param) {
  if (param.depth >= levels_.size()) {
    return s_.types.parameter(param.parameter_kind, param.depth - levels_.size(), param.index, param.is_pack);
  }
  const TemplateArg arg = argument_for(param);
  return !arg ? &param : param.is_pack ? pick(&arg->as<PackType>()) : arg;
}

TemplateArgs Substituter::bound_elements(const BoundPackType& bound) {
  const ScopedValue outside(element_, kNoElement);
  return list(bound.pack);
}

TemplateArg Substituter::pick(TemplateArgs pack) {
  if (!pack) return s_.types.error();
  if (element_ == kNoElement) return s_.types.bound_pack(pack);
  if (element_ >= pack->elements.size())
    return s_.type_error(loc_, Diag::PackLengthsDiffer, pack->elements.size(), element_ + 1);
  return without_expansion(pack->elements[element_]);
}

TemplateArg Substituter::constant(TemplateArg pattern, QualType wanted) {
  const TemplateArg arg = type(pattern);
  if (!arg || arg->is_dependent() || has_error(arg)) return arg;
  if (arg->kind == TypeKind::Value && arg->as<ValueType>().type == wanted) return arg;
  return constant_argument(s_, expression_for_argument(s_, arg, loc_), wanted);
}

QualType Substituter::array(const ArrayType& pattern) {
  const QualType element = type(pattern.inner);
  if (has_error(element)) return s_.types.error();
  if (pattern.bound == ArrayBound::Variable) return s_.types.rebuild_array(pattern, element);
  const QualType size_type = s_.types.size_type();
  const TemplateArg count = pattern.bound == ArrayBound::Fixed ? s_.types.value(size_type, pattern.count)
                                                               : constant(pattern.count_argument, size_type);
  if (count && has_error(count)) return s_.types.error();
  if (pattern.kind == TypeKind::Array) return build_cxx_array_type(s_, element, count, loc_);
  return pattern.bound == ArrayBound::Fixed ? s_.types.rebuild_array(pattern, element)
                                            : build_vector_type(s_, element, count, loc_);
}

QualType Substituter::function_type(const FunctionType& pattern, bool result_is_last, Parameters& made) {
  QualType result = result_is_last ? pattern.result : type(pattern.result);
  if (has_error(result)) return s_.types.error();
  ArgList& params = made.types;
  for (const QualType param : pattern.params) {
    const u32 before = params.size();
    if (!append(param, params)) return s_.types.error();
    made.counts.push_back(params.size() - before);
  }
  if (result_is_last) result = type(result);
  const TemplateArg condition = constant(pattern.noexcept_argument, s_.types.bool_type());
  if (has_error(result) || (condition && has_error(condition))) return s_.types.error();
  return build_function_type(s_, result, params, pattern.flags, condition, loc_);
}

// A class, enumeration or template that is declared inside a class pattern.
TemplateArg Substituter::member_of_pattern(Decl& member, TemplateArg unchanged) {
  const Record* pattern = member.parent->try_as<Record>();
  const QualType owner = pattern ? type(pattern->type) : QualType();
  if (!pattern || owner == pattern->type) return unchanged;
  if (has_error(owner)) return s_.types.error();
  if (owner->is_dependent())
    return member.name ? s_.types.dependent_name(owner, member.name, member.is<Template>()) : unchanged;
  Decl* instance = instance_of_member(s_, *owner.record(), member, loc_);
  const TemplateArg found = !instance               ? TemplateArg()
                            : member.is<Template>() ? template_of_decl(s_, *instance)
                                                    : type_of_decl(s_, *instance);
  return found ? found : s_.types.error();
}

bool Substituter::should_expand(Template& alias) {
  class Mentions final : public PartVisitor {
   public:
    explicit Mentions(TemplateArg param) : param_(param) {}
    bool is_found = false;

   private:
    bool enter(QualType type) override { return !(is_found |= type.unqualified() == param_); }
    TemplateArg param_;
  };

  if (aliases_ != Aliases::Faithful) return aliases_ == Aliases::All;
  std::optional<bool>& drops = alias.info->drops_arguments;
  if (!drops) {
    drops = alias.info->constraints ||
            std::any_of(alias.params.begin(), alias.params.end(), [&](const TemplateParam* param) {
              Mentions mentions(param->arg);
              mentions.walk(alias.pattern->as<Typedef>().type);
              return !mentions.is_found;
            });
  }
  return !*drops;
}

QualType Substituter::specialization(const SpecializationType& pattern) {
  Template* alias = alias_of(&pattern);
  if (alias && (aliases_ == Aliases::Members ? alias->is_templated : should_expand(*alias))) {
    const QualType expanded = expand_alias(s_, &pattern);
    if (expanded != &pattern) return type(expanded);
  }
  const TemplateArg name = type(pattern.name);
  ArgList args;
  if (has_error(name) || !append_all(pattern.args->elements, args)) return s_.types.error();
  const auto* known = name->try_as<TemplateNameType>();
  if (known && known->decl->is_concept) return s_.types.specialization(name, s_.types.pack(args), false);
  return specialize_type(s_, name, args, loc_);
}

TemplateArg Substituter::dependent_name(const DependentNameType& pattern) {
  const QualType qualifier = type(pattern.qualifier).unqualified();
  if (has_error(qualifier)) return s_.types.error();
  if (qualifier->is_dependent()) return s_.types.dependent_name(qualifier, pattern.name, pattern.is_template);
  return (pattern.is_template ? member_template : member_type)(s_, qualifier, pattern.name, loc_);
}

TemplateArg Substituter::of_expression(const ExpressionType& pattern) {
  const bool is_decltype = pattern.kind == TypeKind::Decltype;
  const ScopedValue unevaluated(s_.is_unevaluated, is_decltype);
  const ScopedValue cleanups(s_.needs_cleanups, false), in_type(is_in_type_, true);
  Expr* expr = expression(pattern.expr);
  if (expr->is_error()) return s_.types.error();
  if (!is_decltype) return argument_from_expression(s_, expr);
  return expr->is_dependent() ? s_.types.of_expression(TypeKind::Decltype, expr) : build_decltype(s_, expr);
}

TemplateArg Substituter::rebuild(TemplateArg pattern) {
  if (has_failed()) return s_.types.error();
  s_.take_template_step(loc_);
  switch (pattern->kind) {
  case TypeKind::Parameter: return parameter(pattern->as<ParameterType>());
  case TypeKind::BoundPack: return pick(bound_elements(pattern->as<BoundPackType>()));
  case TypeKind::Pointer: return build_pointer_type(s_, type(pattern.pointee()), loc_);
  case TypeKind::LValueRef:
  case TypeKind::RValueRef:
    return build_reference_type(s_, type(pattern.pointee()), pattern->kind == TypeKind::RValueRef, loc_);
  case TypeKind::MemberPointer: {
    const QualType pointee = type(pattern.pointee());
    return build_member_pointer_type(s_, pointee, type(pattern->as<MemberPointerType>().owner), loc_);
  }
  case TypeKind::Complex: return s_.types.complex_of(type(pattern.pointee()));
  case TypeKind::UnderlyingType: return build_underlying_type(s_, type(pattern.pointee()), loc_);
  case TypeKind::Array:
  case TypeKind::Vector: return array(pattern->as<ArrayType>());
  case TypeKind::Function: {
    Parameters params;
    return function_type(pattern->as<FunctionType>(), false, params);
  }
  case TypeKind::Record: return member_of_pattern(*pattern.record(), pattern);
  case TypeKind::Enum: return member_of_pattern(*pattern.enumeration(), pattern);
  case TypeKind::TemplateName: return member_of_pattern(*pattern->as<TemplateNameType>().decl, pattern);
  case TypeKind::Pack: {
    const TemplateArgs pack = list(&pattern->as<PackType>());
    return pack ? pack : s_.types.error();
  }
  case TypeKind::Auto: {
    if (auto_replacement_) return auto_replacement_;
    const auto& placeholder = pattern->as<AutoType>();
    const TemplateArg name = type(placeholder.deduced_template), constraint = type(placeholder.constraint);
    if (has_error(name ? name : constraint)) return s_.types.error();
    return s_.types.auto_type(placeholder.is_decltype, name, constraint);
  }
  case TypeKind::Expansion: return s_.types.expansion(element(pattern.pointee(), kNoElement));
  case TypeKind::Specialization: return specialization(pattern->as<SpecializationType>());
  case TypeKind::DependentName: return dependent_name(pattern->as<DependentNameType>());
  case TypeKind::Decltype:
  case TypeKind::Expression: return of_expression(pattern->as<ExpressionType>());
  default: return pattern;
  }
}

TemplateArg substitute(Sema& s, TemplateArg pattern, Levels levels, SourceLoc loc) {
  return Substituter(s, levels, loc).type(pattern);
}

Expr* substitute(Sema& s, Expr* pattern, Levels levels) {
  return Substituter(s, levels, pattern->loc).expression(pattern);
}

bool are_equivalent(Sema& s, TemplateArg a, TemplateArg b) {
  if (a == b) return true;
  if (!a || !b || !((a->traits | b->traits) & kHasSugar)) return false;
  const auto plain = [&](TemplateArg arg) { return Substituter::normalize(s, arg, Substituter::Aliases::Faithful); };
  return plain(a) == plain(b);
}

bool are_equivalent(Sema& s, std::span<TemplateParam* const> a, std::span<TemplateParam* const> b) {
  return std::equal(a.begin(), a.end(), b.begin(), b.end(), [&](const TemplateParam* x, const TemplateParam* y) {
    return x->parameter_kind == y->parameter_kind && x->is_pack == y->is_pack &&
           are_equivalent(s, x->value_type, y->value_type) && are_equivalent(s, x->params, y->params);
  });
}

}  // namespace quern
