// Entering and leaving the body of a C function, and old-style parameter declarations.
#include "diag/front_diags.h"
#include "front/sema/conversions.h"
#include "front/sema/declarations.h"
#include "front/sema/definitions.h"
#include "front/sema/statements.h"
#include "front/sema/types.h"
#include "front/warn/extensions.h"
#include "front/warn/warnings.h"

namespace quern {

void check_against_prototype(Sema& s, const Function& function) {
  const FunctionType& prototype = function.signature();
  if (prototype.params.size() != function.params.size()) {
    s.report(function.loc, Diag::OldStyleCountDiffers, function, function.params.size(), prototype.params.size());
    return;
  }
  for (u32 i = 0; i < function.params.size(); ++i) {
    const Variable& param = *function.params[i];
    const QualType declared = param.type.unqualified(), expected = prototype.params[i].unqualified();
    const QualType promoted = promoted_argument_type(s, declared);
    if (!are_compatible(s, promoted, expected) && !are_compatible(s, declared, expected)) {
      s.report(param.loc, Diag::ConflictingTypes, param, declared, expected);
    }
  }
}

void declare_old_style_parameter(Sema& s, DeclaratorPart& list, const DeclSpec& spec, const Declarator& declarator) {
  Variable& declared = declare_parameter(s, spec, declarator);
  const auto listed = std::find_if(list.params.begin(), list.params.end(),
                                   [&](const Variable* param) { return param->name == declarator.name; });
  if (listed != list.params.end()) {
    *listed = &declared;
  } else if (declarator.name) {
    s.report(declarator.loc, Diag::NoSuchParameter, declarator.name);
  }
}

void begin_function_body(Sema& s, FunctionState& state, Function& function, DeclaratorPart& part) {
  function.is_defined = true;
  function.label_count = 0;
  function.is_old_style = !part.flags.has_prototype;
  state.function = &function;
  s.function = &state;
  reopen_scope(s, *part.scope);
  part.scope->kind = ScopeKind::Function;
  part.scope->context = &function;
  const QualType result = function.signature().result;
  if (!result->is_void()) require_complete(s, result, function.loc, "the result");
  s.pending_bounds.append(part.bounds);
}

void begin_function_statements(Sema& s, DeclaratorPart& part) {
  Function& function = *s.function->function;
  function.params = part.params;
  for (u32 i = 0; i < part.params.size(); ++i) {
    Variable& param = *part.params[i];
    param.parent = &function;
    param.discriminator = i;
    if (param.is_implicit) {
      // Named in an old-style list and never declared.
      if (s.language.c_at_least(1999)) s.report(param.loc, Diag::ImplicitInt, param.name);
      if (const Binding* twin = find_in_scope(*s.scope, param.name, false))
        report_redeclaration(s, *twin->decl, param.loc);
      bind(s, *s.scope, param);
    }
    if (param.has_star_bound) s.report(param.loc, Diag::StarOutsidePrototype);
    if (!param.name) note_feature(s, param.loc, "a parameter with no name in a definition", 2023);
    if (!require_complete(s, param.type, param.loc, "the parameter")) param.type = s.types.error();
    for (QualType type = param.type; type->traits & kVariablyModified && !type->is_function(); type = type.pointee()) {
      const auto* array = type->try_as<ArrayType>();
      if (array && array->bound == ArrayBound::Variable && !array->count_variable)
        s.report(param.loc, Diag::StarOutsidePrototype);
    }
  }
  if (function.is_old_style && function.signature().flags.has_prototype) check_against_prototype(s, function);
  for (Variable* bound : s.pending_bounds) bound->parent = &function;
  declare_pending_bounds(s, 0);
}

void finish_function_body(Sema& s, Stmt* body) {
  Function& function = *s.function->function;
  finish_labels(s);
  close_scope(s);
  s.function = nullptr;
  function.body = body;
  warn_about_function(s, function);
  s.definitions->add(function);
}

}  // namespace quern
