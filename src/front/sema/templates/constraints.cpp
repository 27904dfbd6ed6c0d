// Making constraints, and finding whether they are satisfied.
#include "front/sema/templates/constraints.h"

#include "ast/type_printer.h"
#include "base/format.h"
#include "diag/templates_diags.h"
#include "front/eval/evaluator.h"
#include "front/sema/classes/classes.h"
#include "front/sema/cxx/deferred.h"
#include "front/sema/expressions.h"
#include "front/sema/overload/overloads.h"
#include "front/sema/templates/substituter.h"

namespace quern {

namespace {

bool is_true(const Expr* value) { return value->kind == ExprKind::Integer && value->as<IntegerExpr>().low; }
bool is_false(const Expr* value) { return !value->is_dependent() && !is_true(value); }

// The innermost failure is the one that is told.
void note_failure(Unsatisfied* why, SourceLoc loc, std::string requirement) {
  if (!why || !why->requirement.empty()) return;
  why->requirement = std::move(requirement);
  why->loc = loc;
}

// Errors under it make a requirement false.
class [[nodiscard]] Probe {
 public:
  Probe(Sema& s, Unsatisfied* why)
      : trap_{.wants_reason = why != nullptr},
        trapping_(s.trap, &trap_),
        unevaluated_(s.is_unevaluated, true),
        cleanups_(s.needs_cleanups, false),
        why_(why) {}

  bool has_failed(bool is_error, SourceLoc loc) {
    if (!is_error && !trap_.failed) return false;
    note_failure(why_, loc, trap_.reason.empty() ? "a requirement is invalid" : trap_.reason);
    return true;
  }

 private:
  ErrorTrap trap_;
  ScopedValue<ErrorTrap*> trapping_;
  ScopedValue<bool> unevaluated_;
  ScopedValue<bool> cleanups_;
  Unsatisfied* why_;
};

// An atomic constraint that is no longer dependent. What is wrong with it now is a real error.
bool evaluate_atom(Sema& s, Expr* atom) {
  if (atom->kind == ExprKind::Integer && atom->type->is_bool()) return is_true(atom);
  const ScopedValue<ErrorTrap*> untrapped(s.trap, nullptr);
  atom = rvalue(s, resolve_lone_function(s, atom));
  if (!atom->type->is_bool()) return s.report(atom->loc, Diag::ConstraintIsNotBool, atom->type), false;
  return require_integer_constant(s, atom, "a constraint").value_or(0);
}

// `args` has one element for each parameter.
bool is_concept_satisfied(Sema& s, Template& templ, TemplateArgs args, SourceLoc loc, Unsatisfied* why) {
  PairTable& table = template_state(s).specializations;
  const QualType yes = s.types.bool_type(), no = s.types.void_type(), under_way = s.types.error();
  const QualType known = table.find_type(&templ, args);
  if (known && (known != no || !why)) return known == yes;

  Expr* definition = definition_of_concept(s, templ);
  table.set(&templ, args, under_way);
  const FreshPosition fresh(s);
  const Instantiating instantiating(s, templ, loc);
  Substituter substituter(s, templ, args->elements, loc);
  substituter.explain_in(why, &templ);
  const bool result = is_true(substituter.constraint(definition));
  table.set(&templ, args, result ? yes : no);
  if (result || !why) return result;
  why->outermost_concept = qualified_name(templ) + template_args_to_string(args);
  if (why->innermost_concept.empty()) why->innermost_concept = why->outermost_concept;
  return false;
}

Expr* apply_concept(Sema& s, Template& templ, TemplateArgs written, SourceLoc loc, Unsatisfied* why) {
  bool is_open = false;
  if (written->is_dependent()) {
    DependentExpr node = dependent_node(Form::Name, loc);
    node.name = templ.name;
    node.decl = &templ;
    node.template_args = written;
    return make_dependent(s, node);
  }
  const TemplateArgs args = convert_arguments(s, templ, written->elements, is_open, loc);
  if (!args) return s.make_error(loc);
  const bool result = is_concept_satisfied(s, templ, args, loc, why);
  Expr* value = s.make_bool(result, loc);
  if (!result && !s.trap)
    template_state(s).false_concepts.set(value, nullptr,
                                         s.types.specialization(s.types.template_name(&templ), args, true));
  return value;
}

Expr* apply_type_constraint(Sema& s, QualType type_constraint, TemplateArg first, SourceLoc loc, Unsatisfied* why) {
  const auto& written = type_constraint->as<SpecializationType>();
  ArgList args{first};
  args.append(written.args->elements);
  return apply_concept(s, *written.name->as<TemplateNameType>().decl, s.types.pack(args), loc, why);
}

bool are_satisfied(Sema& s, const Constraint* constraint, const Template* templ, TemplateArgs args, SourceLoc loc,
                   Unsatisfied* why) {
  for (; constraint; constraint = constraint->next) {
    SmallVector<TemplateArgs, 4> levels(constraint->outer);
    if (constraint->is_mapped) {
      Probe probe(s, why);
      for (TemplateArgs& level : levels) {
        const TemplateArg made = substitute(s, level, {&args, 1}, loc);
        if (probe.has_failed(has_error(made), loc)) return false;
        level = &made->as<PackType>();
      }
    } else if (args) {
      levels.push_back(args);
    }
    Substituter substituter(s, levels, loc);
    substituter.explain_in(why, levels.size() == 1 ? templ : nullptr);
    if (!is_true(substituter.constraint(constraint->expr))) return false;
  }
  return true;
}

template <class Subject>
bool report_unsatisfied(Sema& s, const DiagInfo& diag, const Subject& subject, const Unsatisfied& why, SourceLoc loc) {
  if (s.report(loc, diag, subject, why.describe()) && why.loc) s.report(why.loc, Diag::NoteRequirement);
  return false;
}

bool wants_reason(const Sema& s) { return !s.trap || s.trap->wants_reason; }

}  // namespace

std::string Unsatisfied::describe() const {
  if (outermost_concept.empty()) return requirement;
  const std::string text = format("'{}' is not satisfied, since ", outermost_concept);
  return text + (innermost_concept == outermost_concept ? "" : format("in '{}' ", innermost_concept)) + requirement;
}

// The parts of a disjunction are not explained one by one.
Expr* Substituter::connective(Expr* pattern) {
  s_.take_template_step(pattern->loc);
  const auto* node = pattern->kind == ExprKind::Dependent ? &pattern->as<DependentExpr>() : nullptr;
  const bool is_conjunction = pattern->op == Operator::LogicalAnd;
  if (!node || node->form != Form::Binary || (!is_conjunction && node->op != Operator::LogicalOr)) return atom(pattern);

  const ScopedValue whole(why_, is_conjunction ? why_ : nullptr);
  Expr* operands[] = {constraint(node->operands[0]), nullptr};
  if (!operands[0]->is_dependent() && is_true(operands[0]) != is_conjunction) return operands[0];
  operands[1] = constraint(node->operands[1]);
  if (!operands[0]->is_dependent()) return operands[1];
  DependentExpr kept = *node;
  return keep(kept, operands);
}

Expr* Substituter::constraint(Expr* pattern) {
  Expr* value = connective(pattern);
  if (why_ && is_false(value)) {
    const QualType shown = s_.types.of_expression(TypeKind::Expression, pattern);
    note_failure(why_, pattern->loc, format("'{}' is false", type_to_string(shown, true, names_)));
  }
  return value;
}

Expr* Substituter::atom(Expr* pattern) {
  const SourceLoc loc = pattern->loc;
  Expr* value = nullptr;
  {
    Probe probe(s_, why_);
    if (Template* templ = concept_named_by(*pattern)) {
      const TemplateArgs args = list(pattern->as<DependentExpr>().template_args);
      value = args ? apply_concept(s_, *templ, args, loc, why_) : s_.make_error(loc);
    } else {
      const bool is_requires =
          pattern->kind == ExprKind::Dependent && pattern->as<DependentExpr>().form == Form::Requires;
      const ScopedValue explained(why_, is_requires ? why_ : nullptr);
      value = expression(pattern);
    }
    if (probe.has_failed(value->is_error(), loc)) return s_.make_bool(false, loc);
  }
  if (value->is_dependent() || (value->kind == ExprKind::Integer && value->type->is_bool())) return value;
  return s_.make_bool(evaluate_atom(s_, value), loc);
}

Expr* Substituter::requirements(const DependentExpr& pattern) {
  Probe probe(s_, why_);
  const auto unmet = [&] { return s_.make_bool(false, pattern.loc); };
  const TemplateArgs params = list(pattern.template_args);
  if (params) {
    for (const QualType param : params->elements) {
      if (param->is_void()) s_.report(pattern.loc, Diag::RequirementHasVoidParameter);
    }
  }
  if (probe.has_failed(!params, pattern.loc)) return unmet();

  ExprList open;
  for (Expr* written : pattern.operands) {
    DependentExpr node = written->as<DependentExpr>();
    node.traits = 0;
    Expr* operand = nullptr;
    if (node.form == Form::NestedRequirement) {
      operand = constraint(node.operands[0]);
    } else if (node.form == Form::ExpressionRequirement) {
      const ScopedValue<Unsatisfied*> unexplained(why_, nullptr);
      operand = expression(node.operands[0]);
    }
    node.operand_type = type(node.operand_type);
    Expr* rest = check_requirement(s_, node, operand, why_);
    if (probe.has_failed(rest && rest->is_error(), node.loc)) return unmet();
    if (rest) open.push_back(rest);
  }
  return build_requires(s_, params, open, pattern.loc);
}

const Constraint* add_constraint(Sema& s, Expr* expr, const Constraint* rest) {
  if (!expr || expr->is_error() || !check_packs_expanded(s, expr->traits, expr->loc)) return rest;
  return s.arena.make<Constraint>(expr, Levels(), false, rest);
}

const Constraint* head_constraints(Sema& s, std::span<TemplateParam* const> params, Expr* requires_clause,
                                   const Constraint* rest) {
  // The parameters that `auto` makes come after the requires-clause.
  for (auto param = params.rbegin(); param != params.rend(); ++param) {
    if (!(*param)->is_implicit) rest = add_constraint(s, std::exchange(requires_clause, nullptr), rest);
    rest = add_constraint(s, (*param)->constraint, rest);
  }
  return rest;
}

const Constraint* with_arguments(Sema& s, const Constraint* constraints, Levels outer, bool is_mapped,
                                 const Constraint* rest) {
  if (!constraints) return rest;
  return s.arena.make<Constraint>(constraints->expr, outer, is_mapped,
                                  with_arguments(s, constraints->next, outer, is_mapped, rest));
}

const Constraint* constraints_of(const Decl& decl) {
  if (const auto* templ = decl.try_as<Template>()) return templ->info->constraints;
  const auto* function = decl.try_as<Function>();
  return function && function->info ? function->info->constraints : nullptr;
}

Template* concept_named_by(const Expr& expr) {
  const auto* node = expr.kind == ExprKind::Dependent ? &expr.as<DependentExpr>() : nullptr;
  return node && node->form == Form::Name ? as_concept(node->decl) : nullptr;
}

Expr* definition_of_concept(Sema& s, Template& templ) {
  Variable& pattern = templ.pattern->as<Variable>();
  if (!pattern.initializer) parse_deferred_concept(s, pattern);
  return pattern.initializer;
}

Expr* build_concept_id(Sema& s, Template& templ, TemplateArgs written, SourceLoc loc) {
  return apply_concept(s, templ, written, loc, nullptr);
}

QualType make_type_constraint(Sema& s, Template& templ, TemplateArgs written) {
  return s.types.specialization(s.types.template_name(&templ), written ? written : s.types.pack({}), false);
}

void constrain_parameter(Sema& s, TemplateParam& param, QualType type_constraint) {
  Expr* applied = apply_type_constraint(s, type_constraint, param.arg, param.loc, nullptr);
  param.constraint = param.is_pack ? build_fold(s, Operator::LogicalAnd, nullptr, applied, param.loc) : applied;
}

Expr* check_requirement(Sema& s, DependentExpr node, Expr* operand, Unsatisfied* why) {
  const SourceLoc loc = node.loc;
  const QualType type = node.operand_type;
  if ((operand && operand->is_error()) || (type && has_error(type))) return s.make_error(loc);
  if (!operand) return type->is_dependent() ? make_dependent(s, node) : nullptr;
  if (operand->is_dependent() || (type && type->as<SpecializationType>().args->is_dependent()))
    return make_dependent(s, node, {&operand, 1});
  if (node.form == Form::NestedRequirement) return evaluate_atom(s, operand) ? nullptr : s.make_error(loc);

  operand = resolve_lone_function(s, operand);
  if (operand->is_error() || (!type && discard(s, operand)->is_error())) return s.make_error(loc);
  if (node.has_parens && can_throw(s, *operand)) {
    note_failure(why, loc, "an expression that must be noexcept may throw");
    return s.make_error(loc);
  }
  if (!type) return nullptr;
  QualType result = operand->type;
  if (operand->is_glvalue())
    result = operand->is_lvalue() ? s.types.lvalue_reference_to(result) : s.types.rvalue_reference_to(result);
  return is_true(apply_type_constraint(s, type, result, loc, why)) ? nullptr : s.make_error(loc);
}

Expr* build_requires(Sema& s, TemplateArgs param_types, std::span<Expr*> requirements, SourceLoc loc) {
  if (requirements.empty() && !param_types->is_dependent()) return s.make_bool(true, loc);
  DependentExpr node = dependent_node(Form::Requires, loc);
  node.template_args = param_types;
  return make_dependent(s, node, requirements);
}

bool is_satisfied(Sema& s, const Template& templ, TemplateArgs args, SourceLoc loc, Unsatisfied* why) {
  return are_satisfied(s, templ.info->constraints, &templ, args, loc, why);
}

bool is_satisfied(Sema& s, Function& function, Unsatisfied* why) {
  if (!constraints_of(function) || function.is_templated) return true;
  std::optional<bool>& known = function.info->is_satisfied;
  if (known && (*known || !why)) return *known;
  known = false;  // in case it depends on itself
  const Attempt attempt(s, &function);
  const Instantiating instantiating(s, function, function.loc);
  if (function.has_this) s.this_type = function.this_type();
  return *(known = are_satisfied(s, function.info->constraints, nullptr, nullptr, function.loc, why));
}

bool require_satisfied(Sema& s, const Template& templ, TemplateArgs args, SourceLoc loc) {
  if (!templ.info->constraints) return true;
  Unsatisfied why;
  {
    const bool is_explained = wants_reason(s);
    const Attempt attempt(s, templ.parent);
    const Instantiating instantiating(s, templ, loc);
    if (is_satisfied(s, templ, args, loc)) return true;
    if (is_explained) is_satisfied(s, templ, args, loc, &why);
  }
  return report_unsatisfied(s, Diag::ArgumentsDoNotSatisfy, templ, why, loc);
}

bool require_satisfied(Sema& s, QualType type_constraint, QualType deduced, SourceLoc loc) {
  const Expr* value = apply_type_constraint(s, type_constraint, deduced, loc, nullptr);
  if (value->is_error() || !is_false(value)) return !value->is_error();
  Unsatisfied why;
  if (wants_reason(s)) apply_type_constraint(s, type_constraint, deduced, loc, &why);
  return report_unsatisfied(s, Diag::DeducedTypeDoesNotSatisfy, deduced, why, loc);
}

std::optional<Unsatisfied> explain_false_concept(Sema& s, const Expr& condition) {
  const Expr* part = &condition;
  for (; part->kind == ExprKind::Logical && part->op == Operator::LogicalAnd;) {
    const auto& both = part->as<BinaryExpr>();
    part = s.evaluator->condition(*both.left) == false ? both.left : both.right;
  }
  const QualType named = template_state(s).false_concepts.find_type(part, nullptr);
  if (!named) return std::nullopt;
  const auto& id = named->as<SpecializationType>();
  Unsatisfied why;
  is_concept_satisfied(s, *id.name->as<TemplateNameType>().decl, id.args, part->loc, &why);
  return why;
}

}  // namespace quern
