// The places where the language asks for a constant.
#include "diag/front_diags.h"
#include "diag/templates_diags.h"
#include "front/eval/evaluator.h"
#include "front/sema/conversions.h"
#include "front/sema/expressions.h"
#include "front/sema/templates/constraints.h"
#include "front/sema/templates/templates.h"

namespace quern {

void report_not_constant(Sema& s, SourceLoc loc, std::string_view what) {
  if (s.evaluator->failed_on_error() && s.diags.has_errors() && !s.trap) return;
  if (s.report(loc, Diag::NotConstant, what)) s.evaluator->explain(s.diags);
}

std::optional<i128> require_integer_constant(Sema& s, Expr* expr, std::string_view what) {
  expr = s.cxx ? convert_to_integer(s, expr) : rvalue(s, expr);
  if (expr->is_error() || expr->is_dependent()) return std::nullopt;
  if (!expr->type->is_integer()) {
    s.report(expr->loc, Diag::NotAnInteger, what, expr->type);
    return std::nullopt;
  }
  const std::optional<i128> value = s.evaluator->integer(*expr);
  if (!value) report_not_constant(s, expr->loc, what);
  return value;
}

std::optional<i128> integer_constant(Sema& s, const Expr* expr) {
  if (!expr->type->is_integer() || expr->is_dependent()) return std::nullopt;
  if (expr->kind != ExprKind::Integer && !s.cxx && !is_integer_constant_expression(*expr)) return std::nullopt;
  return s.evaluator->integer(*expr);
}

std::optional<i128> fold_integer(Sema& s, const Expr* expr) { return s.evaluator->fold_integer(*expr); }

Expr* require_expanded(Sema& s, Expr* expr) {
  return check_substituted(s, expr->traits, expr->loc) ? expr : s.make_error(expr->loc);
}

void check_static_assertion(Sema& s, Expr* condition, std::optional<std::string_view> message, SourceLoc loc) {
  if (s.cxx) condition = require_expanded(s, convert_to_condition(s, condition));
  if (require_integer_constant(s, condition, "the condition of a static assertion") != 0) return;
  if (s.in_template()) return;  // it fails only in an instance ([dcl.pre]p10)
  const std::optional<Unsatisfied> why = s.cxx ? explain_false_concept(s, *condition) : std::nullopt;
  if (why) {
    const std::string text = (message ? std::string(*message) + ": " : "") + why->describe();
    if (s.report(loc, Diag::StaticAssertionFailedWith, text)) s.report(why->loc, Diag::NoteRequirement);
  } else if (message) {
    s.report(loc, Diag::StaticAssertionFailedWith, *message);
  } else {
    s.report(loc, Diag::StaticAssertionFailed);
  }
}

}  // namespace quern
