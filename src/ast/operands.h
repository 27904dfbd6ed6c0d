// The generic way to walk an expression.
#pragma once

#include "ast/expr.h"
#include "base/small_vector.h"

namespace quern {

using ExprStack = SmallVector<const Expr*, 16>;

// Adds, in no particular order, the expressions that evaluating this one may evaluate, initializers of hidden variables
// included. Of a statement expression it adds only the result.
void push_operands(const Expr& expr, ExprStack& stack);

// Whether `test` holds for the expression or for anything that push_operands() leads to. It does not recurse.
template <class Test>
bool any_subexpression(const Expr& root, Test test) {
  for (ExprStack stack{&root}; !stack.empty();) {
    const Expr& expr = *stack.pop_back();
    if (test(expr)) return true;
    push_operands(expr, stack);
  }
  return false;
}

}  // namespace quern
