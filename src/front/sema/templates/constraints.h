// Concepts and constraints ([temp.constr]).
//
// A constraint stays as it was written. Instantiating the class around it substitutes nothing, and only notes the
// arguments; each part is substituted when satisfaction reaches it.
#pragma once

#include "front/sema/templates/templates.h"

namespace quern {

// One of the conditions that a declaration is constrained by, all of which must hold.
struct Constraint {
  Expr* expr;
  // The arguments of the parameter lists around the declaration's own. With `is_mapped`, those of every list that
  // `expr` mentions, written in terms of the declaration's parameters: a deduction guide's constraints are so.
  Levels outer;
  bool is_mapped = false;
  const Constraint* next = nullptr;
};

// The one requirement that failed.
struct Unsatisfied {
  std::string requirement;
  SourceLoc loc;
  std::string outermost_concept;
  std::string innermost_concept;

  std::string describe() const;
};

// constraints.cpp

// `expr` before those of `rest`. It reports what can be no constraint; a null `expr` adds nothing.
const Constraint* add_constraint(Sema& s, Expr* expr, const Constraint* rest);
// Those that the parameters and the requires-clause of one `template<...>` give, before `rest`.
const Constraint* head_constraints(Sema& s, std::span<TemplateParam* const> params, Expr* requires_clause,
                                   const Constraint* rest = nullptr);
// Copies of `constraints` with these `outer` arguments, before `rest`.
const Constraint* with_arguments(Sema& s, const Constraint* constraints, Levels outer, bool is_mapped = false,
                                 const Constraint* rest = nullptr);
// Of a Template or Function; null for anything else.
const Constraint* constraints_of(const Decl& decl);

// Null unless the declaration is a concept.
inline Template* as_concept(Decl* decl) {
  Template* templ = decl ? decl->try_as<Template>() : nullptr;
  return templ && templ->is_concept ? templ : nullptr;
}
// Null unless the expression is a concept with dependent arguments.
Template* concept_named_by(const Expr& expr);
Expr* definition_of_concept(Sema& s, Template& templ);
// `C<written>` as an expression.
Expr* build_concept_id(Sema& s, Template& templ, TemplateArgs written, SourceLoc loc);
// `C<written>` before `auto` or a parameter's name, as AutoType::constraint has it. `written` may be null.
QualType make_type_constraint(Sema& s, Template& templ, TemplateArgs written);
// Gives the parameter the constraint that `C<args> T` means.
void constrain_parameter(Sema& s, TemplateParam& param, QualType type_constraint);

// `node` is one requirement of a requires-expression, without its operand. The result is null if it is met, an Error if
// it is not, and otherwise dependent.
Expr* check_requirement(Sema& s, DependentExpr node, Expr* operand, Unsatisfied* why = nullptr);
// From the types of its parameters, and the requirements that are still dependent.
Expr* build_requires(Sema& s, TemplateArgs param_types, std::span<Expr*> requirements, SourceLoc loc);

// Access is checked with the current rights. With `why`, a failure is explained there.
bool is_satisfied(Sema& s, const Template& templ, TemplateArgs args, SourceLoc loc, Unsatisfied* why = nullptr);
// For a function that is not a template.
bool is_satisfied(Sema& s, Function& function, Unsatisfied* why = nullptr);
// These report what is not satisfied, and return false.
bool require_satisfied(Sema& s, const Template& templ, TemplateArgs args, SourceLoc loc);
bool require_satisfied(Sema& s, QualType type_constraint, QualType deduced, SourceLoc loc);
// Why a checked condition is false, if that is because of a concept.
std::optional<Unsatisfied> explain_false_concept(Sema& s, const Expr& condition);

// subsumption.cpp

bool have_same_constraints(Sema& s, const Constraint* a, const Constraint* b);
// [temp.constr.order]
bool is_more_constrained(Sema& s, const Constraint* a, const Constraint* b);

}  // namespace quern
