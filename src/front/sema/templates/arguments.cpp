// Matching template arguments with parameters, and naming the specializations of class, alias and variable templates.
#include "diag/templates_diags.h"
#include "front/eval/evaluator.h"
#include "front/sema/classes/classes.h"
#include "front/sema/cxx/immediate.h"
#include "front/sema/cxx/members.h"
#include "front/sema/expressions.h"
#include "front/sema/templates/constraints.h"
#include "front/sema/templates/substituter.h"

namespace quern {

namespace {

// The common cases, which are told at a glance.
bool needs_no_conversion(const TemplateParam* param, TemplateArg arg) {
  if (param->is_pack || (arg->traits & (kHasAuto | kHasError | kVariablyModified))) return false;
  if (param->parameter_kind != ParameterKind::Type)
    return arg->kind == TypeKind::Value && arg->as<ValueType>().type == param->value_type;
  return arg->kind < TypeKind::Value || arg->kind == TypeKind::Specialization ||
         (arg->kind == TypeKind::Parameter && arg->as<ParameterType>().parameter_kind == ParameterKind::Type);
}

// What the parser took for a type may be a template's name: an injected class name, or one that awaits deduction.
TemplateArg as_template(Sema& s, TemplateArg arg) {
  if (const auto* placeholder = arg->try_as<AutoType>()) return placeholder->deduced_template;
  if (const auto* specialization = arg->try_as<SpecializationType>()) return specialization->name;
  if (const auto* name = arg->try_as<DependentNameType>())
    return s.types.dependent_name(name->qualifier, name->name, true);
  return arg->is_record() ? template_of_decl(s, *arg.record()) : TemplateArg();
}

// Nothing if the argument cannot be taken for one of that kind.
TemplateArg as_kind(Sema& s, TemplateArg arg, ParameterKind wanted) {
  if (kind_of_argument(arg).value_or(wanted) == wanted && !(arg->traits & kHasAuto)) return arg;
  return wanted == ParameterKind::Template ? as_template(s, arg) : TemplateArg();
}

// [temp.arg.template]: whatever arguments the parameter takes, the template must take too.
bool fits_template_param(std::span<TemplateParam* const> wanted, std::span<TemplateParam* const> given) {
  const auto is_fixed = [](QualType type) { return type && !(type->traits & (kDependent | kHasAuto)); };
  const auto fits = [&](const TemplateParam* param, const TemplateParam* other) {
    return other->parameter_kind == param->parameter_kind &&
           (!is_fixed(param->value_type) || !is_fixed(other->value_type) ||
            param->value_type.unqualified() == other->value_type.unqualified());
  };
  std::size_t next = 0;
  for (const TemplateParam* param : wanted) {
    if (param->is_pack) {
      return std::all_of(given.begin() + next, given.end(),
                         [&](const TemplateParam* other) { return fits(param, other); });
    }
    if (next == given.size() || !fits(param, given[next])) return false;
    next += !given[next]->is_pack;
  }
  return next == given.size() || given[next]->is_pack || given[next]->default_arg;
}

TemplateArg convert_value(Sema& s, TemplateArg arg, QualType type, SourceLoc loc) {
  if (has_error(type)) return s.types.error();
  if (type->is_dependent()) return arg;
  type = s.types.decay(type).unqualified();
  if (arg->kind == TypeKind::Value && arg->as<ValueType>().type == type) return arg;
  if (arg->is_dependent() && (type->traits & kHasAuto)) return arg;
  Expr* expr = arg->is_dependent() ? nullptr : expression_for_argument(s, arg, loc);
  if (type->traits & kHasAuto)
    type = deduce_placeholder(s, type, {InitStyle::Copy, {&expr, 1}, loc}, loc).unqualified();
  if (has_error(type)) return s.types.error();
  const bool is_allowed = type->is_integer() || type->is_pointer() || type->is_member_pointer() || type->is_nullptr() ||
                          type->kind == TypeKind::LValueRef || (s.language.year >= 2020 && is_structural(s, type));
  if (!is_allowed) return s.type_error(loc, Diag::TemplateValueType, type);
  return expr ? constant_argument(s, expr, type) : arg;
}

// [temp.param]p14. The parameters of a function may be deduced, so they can come in any order.
void check_params(Sema& s, std::span<TemplateParam* const> params, bool is_function) {
  bool follows_default = false;
  for (const TemplateParam* param : params) {
    if (param->default_arg) check_packs_expanded(s, param->default_arg->traits, param->loc);
    if (param->value_type && !param->is_pack) check_packs_expanded(s, param->value_type->traits, param->loc);
    if (param->is_pack && param->default_arg) s.report(param->loc, Diag::PackHasDefault);
    if (is_function) continue;
    if (param->is_pack && param != params.back()) s.report(param->loc, Diag::PackIsNotLast);
    if (follows_default && !param->default_arg && !param->is_pack) s.report(param->loc, Diag::TemplateDefaultIsMissing);
    follows_default |= static_cast<bool>(param->default_arg);
  }
}

// A closure does not count.
bool is_in_local_class(const Decl& decl) {
  const Context* context = decl.parent;
  if (!context->is<Record>() || context->as<Record>().info->lambda) return false;
  while (context->is<Record>()) context = context->parent;
  return context->is<Function>();
}

TemplateArgs refuse_count(Sema& s, const DiagInfo& diag, const Template& templ, SourceLoc loc) {
  if (s.report(loc, diag, templ)) s.report(templ.loc, Diag::NoteTemplateDeclared);
  return nullptr;
}

QualType specialize_class(Sema& s, Template& templ, TemplateArgs args, SourceLoc loc) {
  PairTable& table = template_state(s).specializations;
  if (templ.info->constraints && !table.find<Record>(&templ, args) && !require_satisfied(s, templ, args, loc))
    return s.types.error();
  if (const Record* known = table.find<Record>(&templ, args)) return known->type;
  const ScopedValue concrete(s.template_depth, 0);
  const Record& pattern = templ.pattern->as<Record>();
  // In template steps, going by its memory.
  constexpr u32 kInstanceWork = 128;
  if (!template_state(s).frames.empty()) s.template_work += kInstanceWork;
  Record& record = make_record(s, pattern.key, templ.name, *templ.parent, templ.loc);
  record.access = templ.access;
  record.visibility = pattern.visibility;
  if (!pattern.attr_values->abi_tags.empty())
    record.attr_values = s.arena.make<AttrValues>(AttrValues{.abi_tags = pattern.attr_values->abi_tags});
  record.instance = s.arena.make<Instance>(Instance{.primary = &templ, .args = args});
  table.set(&templ, args, &record);
  return record.type;
}

QualType specialize_alias(Sema& s, Template& templ, TemplateArgs args, SourceLoc loc) {
  PairTable& table = template_state(s).specializations;
  if (const QualType known = table.find_type(&templ, args)) return known;
  if (!require_satisfied(s, templ, args, loc)) return s.types.error();
  const ScopedValue concrete(s.template_depth, 0);
  const ScopedValue<Decl*> rights(s.access_context, templ.parent);
  const QualType type = Substituter(s, templ, args->elements, loc).type(templ.pattern->as<Typedef>().type);
  if (has_error(type) || (s.trap && s.trap->failed)) return s.types.error();
  table.set(&templ, args, type);
  return type;
}

}  // namespace

TemplateArg argument_from_expression(Sema& s, Expr* expr) {
  if (expr->is_error()) return s.types.error();
  if (expr->kind == ExprKind::Dependent && expr->as<DependentExpr>().form == Form::Argument)
    return expr->as<DependentExpr>().operand_type;
  if (!expr->is_glvalue() && expr->type->is_integer()) {
    if (const std::optional<i128> value = s.evaluator->integer(*expr))
      return s.types.value(expr->type.unqualified(), *value);
  }
  return s.types.of_expression(TypeKind::Expression, expr);
}

TemplateArg constant_argument(Sema& s, Expr* expr, QualType type) {
  if (expr->is_error() || expr->is_dependent() || type->is_dependent()) return argument_from_expression(s, expr);
  const ScopedValue evaluated(s.is_unevaluated, false);
  const ScopedValue cleanups(s.needs_cleanups, false);
  expr = convert_constant(s, expr, type);
  if (expr->is_error()) return s.types.error();
  if (const TemplateArg value =
          type->is_record() ? class_template_argument(s, *expr) : s.evaluator->template_argument(*expr, type))
    return value;
  report_not_constant(s, expr->loc, "a template argument or bound");
  if (s.trap) s.trap->failed = true;
  return s.types.error();
}

TemplateArgs own_arguments(Sema& s, std::span<TemplateParam* const> params) {
  ArgList args;
  for (const TemplateParam* param : params) {
    const TemplateArg expansion = param->is_pack ? s.types.expansion(param->arg) : TemplateArg();
    args.push_back(expansion ? s.types.pack({&expansion, 1}) : param->arg);
  }
  return s.types.pack(args);
}

Template& make_template(Sema& s, std::span<TemplateParam*> params, u32 depth, Decl& pattern,
                        const Constraint* constraints) {
  check_params(s, params, pattern.is<Function>());
  if (s.has_c_linkage && pattern.parent->is<Namespace>()) s.report(pattern.loc, Diag::TemplateHasCLinkage);
  if (is_in_local_class(pattern)) s.report(pattern.loc, Diag::TemplateInLocalClass);
  return make_unchecked_template(s, params, depth, pattern, constraints);
}

Template& make_unchecked_template(Sema& s, std::span<TemplateParam*> params, u32 depth, Decl& pattern,
                                  const Constraint* constraints) {
  Template& templ = s.make_decl<Template>(pattern.name, pattern.loc, pattern.parent);
  templ.access = pattern.access;
  templ.is_templated = depth != 0;
  templ.params = params;
  templ.pattern = &pattern;
  templ.depth = depth;
  templ.info = s.arena.make<TemplateInfo>();
  templ.info->constraints = constraints;
  pattern.is_templated = true;
  if (Function* function = pattern.try_as<Function>()) function->info->described_template = &templ;
  if (Record* record = pattern.try_as<Record>()) {
    record->info->described_template = &templ;
    record->type = s.types.specialization(s.types.template_name(&templ), own_arguments(s, params), true);
  }
  return templ;
}

TemplateArg convert_argument(Sema& s, const Template& templ, u32 index, u32 element, TemplateArg arg,
                             std::span<const TemplateArg> known, SourceLoc loc) {
  constexpr const char* kKindNames[] = {"a type", "a value", "a template"};
  if (has_error(arg)) return s.types.error();
  const TemplateParam& param = *templ.params[index];
  const ParameterKind wanted = param.parameter_kind;
  const TemplateArg written = std::exchange(arg, as_kind(s, arg, wanted));
  if (!arg)
    return s.type_error(loc, Diag::TemplateArgumentKind, index + element + 1, templ,
                        kKindNames[static_cast<u8>(wanted)], written);
  if (arg->traits & kVariablyModified)
    return s.type_error(loc, Diag::TemplateArgumentKind, index + element + 1, templ, "a type whose size is constant",
                        arg);
  if (wanted == ParameterKind::Type || is_expansion(arg)) return arg;
  if (wanted == ParameterKind::Value) {
    QualType type = without_expansion(param.value_type);
    if (type->is_dependent()) type = Substituter(s, templ, known, loc).element(type, element);
    return convert_value(s, arg, type, loc);
  }
  const auto* name = arg->try_as<TemplateNameType>();
  if (!name || fits_template_param(param.params, name->decl->params)) return arg;
  return s.type_error(loc, Diag::TemplateArgumentShape, name->decl, index + 1, templ);
}

TemplateArg default_template_argument(Sema& s, const Template& templ, u32 index, std::span<const TemplateArg> known,
                                      SourceLoc loc) {
  const ScopedValue<Decl*> rights(s.access_context, templ.pattern->is<Function>() ? templ.pattern : templ.parent);
  const TemplateArg arg = Substituter(s, templ, known, loc).type(templ.params[index]->default_arg);
  return convert_argument(s, templ, index, 0, arg, known, loc);
}

TemplateArgs convert_arguments(Sema& s, const Template& templ, std::span<const TemplateArg> written, bool& is_open,
                               SourceLoc loc) {
  if (std::equal(templ.params.begin(), templ.params.end(), written.begin(), written.end(), needs_no_conversion))
    return s.types.pack(written);
  ArgList args;
  std::size_t next = 0;
  for (const TemplateParam* param : templ.params) {
    if (next < written.size() && needs_no_conversion(param, written[next])) {
      args.push_back(written[next++]);
      continue;
    }
    const u32 index = args.size();
    TemplateArg arg;
    if (param->is_pack) {
      ArgList elements;
      while (next < written.size())
        elements.push_back(convert_argument(s, templ, index, elements.size(), written[next++], args, loc));
      arg = s.types.pack(elements);
    } else if (next < written.size()) {
      arg = convert_argument(s, templ, index, 0, written[next++], args, loc);
      if ((is_open = is_expansion(arg))) return nullptr;
    } else if (param->default_arg) {
      arg = default_template_argument(s, templ, index, args, loc);
    } else {
      return refuse_count(s, Diag::TemplateArgumentsTooFew, templ, loc);
    }
    if (has_error(arg)) return nullptr;
    args.push_back(arg);
  }
  if (next == written.size()) return s.types.pack(args);
  is_open = std::all_of(written.begin() + next, written.end(), is_expansion);
  return is_open ? nullptr : refuse_count(s, Diag::TemplateArgumentsTooMany, templ, loc);
}

QualType specialize_type(Sema& s, TemplateArg name, std::span<const TemplateArg> written, SourceLoc loc) {
  if (has_error(name)) return s.types.error();
  const auto* known = name->try_as<TemplateNameType>();
  bool is_open = !known;
  if (known && !known->decl->pattern->is<Record>() && !known->decl->pattern->is<Typedef>()) {
    return s.type_error(loc, Diag::TemplateNamesNoType, known->decl);
  }
  const TemplateArgs args = known ? convert_arguments(s, *known->decl, written, is_open, loc) : nullptr;
  if (is_open) return s.types.specialization(name, s.types.pack(written), false);
  if (!args) return s.types.error();
  if (name->is_dependent() || args->is_dependent()) return s.types.specialization(name, args, true);
  Template& templ = *known->decl;
  return templ.pattern->is<Record>() ? specialize_class(s, templ, args, loc) : specialize_alias(s, templ, args, loc);
}

QualType specialize_type(Sema& s, TemplateArg name, TemplateArgs written, SourceLoc loc) {
  ArgList args;
  flatten(written->elements, args);
  return specialize_type(s, name, args, loc);
}

TemplateArgs add_parameter_defaults(Sema& s, const Decl& named, TemplateArgs written, SourceLoc loc) {
  const TemplateParam* param = named.try_as<TemplateParam>();
  if (!param || written->elements.size() >= param->params.size() ||
      std::any_of(written->elements.begin(), written->elements.end(), is_expansion))
    return written;
  Template head{};
  head.depth = param->params[0]->arg->as<ParameterType>().depth;
  ArgList args;
  for (const TemplateArg arg : written->elements) {
    const TemplateParam& inner = *param->params[args.size()];
    // What does not fit is reported once the template is known.
    if (inner.is_pack || has_error(arg) || !args.push_back(as_kind(s, arg, inner.parameter_kind))) return written;
  }
  for (const TemplateParam* inner : param->params.subspan(args.size())) {
    if (inner->is_pack) break;
    const TemplateArg arg = Substituter(s, head, args, loc).type(inner->default_arg);
    // In an instance, a default that names the enclosing template's parameters gives way to the argument's own.
    if (!arg || (arg->is_dependent() && !s.in_template() && !written->is_dependent())) break;
    args.push_back(arg);
  }
  return s.types.pack(args);
}

QualType expand_alias(Sema& s, QualType type) {
  Template* alias = alias_of(type);
  if (!alias || !type->as<SpecializationType>().is_converted) return type;
  PairTable& table = template_state(s).derived;
  QualType expanded = table.find_type(type.type(), nullptr);
  if (!expanded) {
    const Attempt attempt(s, alias->parent);
    expanded = Substituter(s, *alias, type->as<SpecializationType>().args->elements, alias->loc)
                   .type(alias->pattern->as<Typedef>().type);
    if (attempt.failed() || has_error(expanded)) expanded = type.unqualified();
    table.set(type.type(), nullptr, expanded);
  }
  return requalify(expanded, type.qualifiers());
}

QualType strip_aliases(Sema& s, QualType type) {
  while (type->traits & kHasSugar) {
    const QualType expanded = expand_alias(s, type);
    if (std::exchange(type, expanded) == expanded) break;
  }
  return type;
}

Variable* specialize_variable(Sema& s, Template& templ, TemplateArgs written, SourceLoc loc) {
  bool is_open = false;
  const TemplateArgs args = convert_arguments(s, templ, written->elements, is_open, loc);
  if (!args) return nullptr;
  PairTable& table = template_state(s).specializations;
  if (Variable* known = table.find<Variable>(&templ, args)) return known;
  if (!require_satisfied(s, templ, args, loc)) return nullptr;
  const ChosenPattern chosen = choose_pattern(s, templ, args, *templ.parent, loc);
  if (!chosen.pattern) return nullptr;
  const ScopedValue concrete(s.template_depth, 0);
  Substituter substituter(s, chosen.levels, loc);
  Variable& variable = substitute_variable(s, chosen.pattern->as<Variable>(), *templ.parent, substituter);
  if (has_error(variable.type)) return nullptr;
  variable.instance = make_instance(s, *chosen.pattern, chosen.levels);
  variable.instance->primary = &templ;
  variable.instance->args = args;
  table.set(&templ, args, &variable);
  return &variable;
}

}  // namespace quern
