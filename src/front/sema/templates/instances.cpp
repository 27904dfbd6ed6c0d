// Making the declaration of one function, variable or parameter list from its pattern.
#include "diag/templates_diags.h"
#include "front/sema/attributes.h"
#include "front/sema/templates/substituter.h"

namespace quern {

namespace {

template <class T>
T& copy_decl(Sema& s, const T& pattern, Context& parent) {
  T& decl = *s.arena.make<T>(pattern);
  decl.parent = &parent;
  decl.is_templated = decl.is_used = false;
  return decl;
}

}  // namespace

Instance* make_instance(Sema& s, Decl& pattern, Levels levels) {
  return s.arena.make<Instance>(Instance{.pattern = &pattern, .levels = levels});
}

void substitute_attributes(Sema& s, Decl& decl, const Decl& pattern, Substituter& substituter) {
  decl.attrs |= pattern.attrs;
  decl.visibility = pattern.visibility;
  if (pattern.attr_values != &kNoAttrValues) decl.attr_values = pattern.attr_values;
  if (pattern.attr_values->dependent_alignments.empty()) return;
  edit_values(s, decl).dependent_alignments = {};
  Substituter::ExprList alignments;
  for (Expr* alignment : pattern.attr_values->dependent_alignments) substituter.append(alignment, alignments);
  Attributes attributes{.has_alignas = true, .loc = pattern.loc};
  for (Expr* alignment : alignments) request_alignment(s, attributes, alignment);
  apply_attributes(s, decl, attributes);
}

std::span<TemplateParam*> substitute_params(Sema& s, std::span<TemplateParam*> params, Substituter& substituter) {
  const std::span<TemplateParam*> made = s.arena.make_array<TemplateParam*>(params.size());
  for (u32 index = 0; index < params.size(); ++index) {
    TemplateParam& param = *(made[index] = s.arena.make<TemplateParam>(*params[index]));
    param.arg = substituter.type(param.arg);
    param.value_type = substituter.type(param.value_type);
    param.default_arg = substituter.type(param.default_arg);
  }
  return made;
}

Function* substitute_function(Sema& s, const Function& pattern, Context& parent, Substituter& substituter) {
  Substituter::Parameters made;
  const QualType type = substituter.function_type(pattern.signature(), pattern.info->has_trailing_result, made);
  if (has_error(type)) return nullptr;
  const TemplateArg is_explicit = substituter.constant(pattern.info->explicit_condition, s.types.bool_type());
  if (is_explicit && has_error(is_explicit)) return nullptr;
  Function& function = copy_decl(s, pattern, parent);
  function.type = type;
  function.body = nullptr;
  function.member_inits = {};
  function.instance = nullptr;
  function.label_count = 0;
  function.is_needed = function.is_emitted = false;
  substitute_attributes(s, function, pattern, substituter);
  FunctionInfo& info = *(function.info = s.arena.make<FunctionInfo>(*pattern.info));
  info.body = nullptr;
  info.described_template = nullptr;
  info.declared_type = {};
  info.is_being_defined = false;
  info.required_args = 0;
  if (is_explicit) set_explicit_condition(function, is_explicit);

  const std::span<const QualType> types = function.signature().params;
  function.params = s.arena.make_array<Variable*>(types.size());
  const bool has_earlier_arguments = pattern.info->described_template && pattern.info->described_template->instance;
  u32 next = 0;
  for (u32 index = 0; index < made.counts.size(); ++index) {
    for (const u32 end = next + made.counts[index]; next < end; ++next) {
      Variable& param = *(function.params[next] = &copy_decl(s, *pattern.params[index], function));
      // The qualifiers that an argument brings stay; those that were written come from the definition.
      param.type = made.types[next].unqualified() == types[next] ? made.types[next] : types[next];
      if (has_earlier_arguments) param.type = param.type.with(pattern.params[index]->type.qualifiers());
      param.discriminator = next;
      param.initializer = nullptr;
      if (!param.deferred && !is_expansion(param.type)) info.required_args = next + 1;
    }
  }
  return &function;
}

Variable& substitute_variable(Sema& s, const Variable& pattern, Context& parent, Substituter& substituter) {
  Variable& variable = copy_decl(s, pattern, parent);
  variable.type = substituter.type(pattern.type);
  if (variable.type->is_function())
    variable.type = s.type_error(pattern.loc, Diag::MemberBecomesFunction, pattern.name, variable.type);
  variable.is_invalid |= has_error(variable.type);
  variable.is_defined = variable.is_instantiated = false;
  variable.initializer = nullptr;
  variable.value = nullptr;
  variable.deferred = nullptr;
  variable.instance = nullptr;
  substitute_attributes(s, variable, pattern, substituter);
  return variable;
}

}  // namespace quern
