// Checking expressions: each function takes checked operands and returns the checked whole.
#pragma once

#include "front/sema/sema.h"
#include "front/sema/syntax.h"

namespace quern {

// names.cpp

// An identifier in C, and what lookup found. Before `(` an unknown one declares a function.
Expr* build_c_name(Sema& s, Name* name, const Binding* binding, SourceLoc loc, bool is_called);
Expr* refer_to_variable(Sema& s, Variable& variable, SourceLoc loc);
Expr* refer_to_function(Sema& s, Function& named, SourceLoc loc);
Expr* build_function_name(Sema& s, bool is_pretty, SourceLoc loc);
Expr* report_undeclared(Sema& s, Name* name, SourceLoc loc);
void warn_if_deprecated(Sema& s, const Decl& decl, SourceLoc loc);
// `member` is a Field or IndirectField of the class of `object`.
Expr* refer_to_field(Sema& s, Expr* object, Decl& member, SourceLoc loc);
Expr* build_c_member(Sema& s, Expr* object, bool is_arrow, Name* name, SourceLoc loc);
// A nameless automatic variable with this initializer.
Variable& make_hidden_variable(Sema& s, QualType type, Expr* initializer, SourceLoc loc);
Expr* build_let(Sema& s, Variable& variable, Expr* body);

// operators.cpp

Expr* build_unary(Sema& s, Operator op, Expr* operand, SourceLoc loc);
// Also subscripts, assignments and the comma.
Expr* build_binary(Sema& s, Operator op, Expr* left, Expr* right, SourceLoc loc);
// The same two without looking for operator functions.
Expr* build_builtin_unary(Sema& s, Operator op, Expr* operand, SourceLoc loc);
Expr* build_builtin_binary(Sema& s, Operator op, Expr* left, Expr* right, SourceLoc loc);
// `if_true` is null for GNU's `a ?: b`.
Expr* build_conditional(Sema& s, Expr* condition, Expr* if_true, Expr* if_false, SourceLoc loc);
bool require_modifiable(Sema& s, Expr* target, std::string_view action, SourceLoc loc);
// Tells the variable at the root of a glvalue that its address escapes. False after an error.
bool take_address(Sema& s, Expr* glvalue, SourceLoc loc);

// calls.cpp

Expr* build_call(Sema& s, Expr* callee, std::span<Expr*> args, SourceLoc loc);
// Converts the arguments for this signature, and makes the Call node. `callee` and `object` are as CallExpr has them.
Expr* finish_call(Sema& s, Expr* callee, Expr* object, const FunctionType& signature, std::span<Expr*> args,
                  SourceLoc loc);

Expr* report_argument_count(Sema& s, const Function* function, const FunctionType& signature, std::size_t given,
                            SourceLoc loc);

// casts.cpp

Expr* build_cast(Sema& s, QualType type, Expr* operand, SourceLoc loc);
Expr* build_sizeof(Sema& s, TypeName type, SourceLoc loc);
Expr* build_sizeof(Sema& s, Expr* operand, SourceLoc loc);
Expr* build_alignof(Sema& s, TypeName type, SourceLoc loc);
Expr* build_alignof(Sema& s, Expr* operand, SourceLoc loc);
// Wraps `expr` so that the array bounds pending since `first` are evaluated before it.
Expr* evaluate_bounds_before(Sema& s, u32 first, Expr* expr);

// constants.cpp

// After the evaluator has failed.
void report_not_constant(Sema& s, SourceLoc loc, std::string_view what);
// Reports what is not an integer constant expression. `what` is like "a case label".
std::optional<i128> require_integer_constant(Sema& s, Expr* expr, std::string_view what);
// The value of an integer prvalue that the language calls constant.
std::optional<i128> integer_constant(Sema& s, const Expr* expr);
// The value of one that folds, whatever the language calls it.
std::optional<i128> fold_integer(Sema& s, const Expr* expr);
void check_static_assertion(Sema& s, Expr* condition, std::optional<std::string_view> message, SourceLoc loc);

// The expression, or an error if it has a pack that nothing expands.
Expr* require_expanded(Sema& s, Expr* expr);
// Reports a pack that is not expanded, and outside a template anything dependent. Whatever is lowered has passed this.
bool check_substituted(Sema& s, Traits traits, SourceLoc loc);

// Ends a full expression.
inline Expr* finish_full_expression(Sema& s, Expr* expr) {
  if (expr->is_dependent()) [[unlikely]]
    expr = require_expanded(s, expr);
  if (!std::exchange(s.needs_cleanups, false) || expr->is_error() || expr->is_dependent()) return expr;
  return s.make_unary(ExprKind::FullExpression, expr->category, expr->type, expr->loc, expr);
}

}  // namespace quern
