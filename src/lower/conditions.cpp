// Expressions that decide: conditions as branches or as values.
#include "ast/builtins.h"
#include "lower/function_lowering.h"

namespace quern::lower {
namespace {

constexpr u8 opposite(u8 hint) { return hint == 0 ? 0 : hint ^ (ir::kLikely | ir::kUnlikely); }

// Whether the conversion gives zero exactly when its operand is zero.
bool keeps_truth(const ConvertExpr& expr) {
  if (expr.conversion == Conversion::ToBool) return true;
  const Type& from = *expr.operand->type.type();
  return expr.conversion == Conversion::Arithmetic && from.is_integer() && expr.type->is_integer() &&
         from.size <= expr.type->size;
}

const Expr& strip_for_truth(const Expr& expr) {
  const Expr* inner = &expr;
  while (inner->kind == ExprKind::Convert && keeps_truth(inner->as<ConvertExpr>())) {
    inner = inner->as<ConvertExpr>().operand;
  }
  return *inner;
}

bool is_logical_not(const Expr& expr) { return expr.kind == ExprKind::Unary && expr.op == Operator::LogicalNot; }

// The hint of `__builtin_expect(x, constant)`, or 0.
u8 expectation(const Expr& expr) {
  if (expr.kind != ExprKind::Builtin || expr.as<BuiltinExpr>().builtin != Builtin::Expect) return 0;
  const Expr& expected = strip_for_truth(*expr.as<BuiltinExpr>().args[1]);
  if (expected.kind != ExprKind::Integer) return 0;
  return expected.as<IntegerExpr>().value() != 0 ? ir::kLikely : ir::kUnlikely;
}

}  // namespace

void FunctionLowering::branch_on(const Expr& condition, BlockId& if_true, BlockId& if_false, u8 hint) {
  check_nesting();
  if (!reachable_) return;
  const Expr& expr = strip_for_truth(condition);
  if (expr.kind == ExprKind::Logical) {
    const bool is_and = expr.op == Operator::LogicalAnd;
    const Conditionally conditionally(*this);
    // The hint holds for every operand only if it says that all of them are evaluated.
    const bool expects_all = hint == (is_and ? ir::kLikely : ir::kUnlikely);
    branch_on_operands(expr.as<BinaryExpr>(), is_and ? if_false : if_true, expects_all ? hint : 0);
    return branch_on(*expr.as<BinaryExpr>().right, if_true, if_false, hint);
  }
  if (is_logical_not(expr)) return branch_on(*expr.as<UnaryExpr>().operand, if_false, if_true, opposite(hint));
  if (const u8 expected = expectation(expr)) {
    return branch_on(*expr.as<BuiltinExpr>().args[0], if_true, if_false, expected);
  }
  if (expr.kind == ExprKind::Comma) return branch_on(skip_commas(expr), if_true, if_false, hint);
  const RValue tested = value(expr);
  const bool is_word = !expr.type->is_member_pointer() && ir::is_word(scalar_type(expr.type));
  branch(is_word ? tested.first : truth(tested, expr.type, IrType::I32), if_true, if_false, hint);
}

// Tests all operands of a chain of && or || but the last, and leaves for `decided` at one that settles the result.
void FunctionLowering::branch_on_operands(const BinaryExpr& logical, BlockId& decided, u8 hint) {
  const u32 bottom = spine_.size();
  const Expr* operand = logical.left;
  for (; operand->kind == ExprKind::Logical && operand->op == logical.op; operand = operand->as<BinaryExpr>().left) {
    spine_.push_back(&operand->as<BinaryExpr>());
  }
  const bool is_and = logical.op == Operator::LogicalAnd;
  for (;; operand = spine_.pop_back()->right) {
    BlockId next;
    branch_on(*operand, is_and ? next : decided, is_and ? decided : next, hint);
    enter(next);
    if (spine_.size() == bottom) return;
  }
}

Value FunctionLowering::truth(const Expr& condition, IrType result, Cond cond) {
  const Expr& expr = strip_for_truth(condition);
  if (is_logical_not(expr)) return truth(*expr.as<UnaryExpr>().operand, result, ir::inverse(cond));
  const RValue tested = value(expr);
  if (cond == Cond::Ne && (expr.kind == ExprKind::Compare || expr.kind == ExprKind::Logical)) {
    return b_.resize(result, tested.first, false);
  }
  return truth(tested, expr.type, result, cond);
}

Value FunctionLowering::logical(const BinaryExpr& expr) {
  const Conditionally conditionally(*this);
  const IrType type = scalar_type(expr.type);
  Merge merge;
  BlockId decided;
  branch_on_operands(expr, decided, 0);
  if (reachable_) arrive(merge, truth(*expr.right, type));
  enter(decided);
  arrive(merge, b_.integer(type, expr.op == Operator::LogicalOr));
  return join(merge, expr.type).first;
}

// With `loads`, the branches are glvalues that are read where they stand, so that no address is taken.
RValue FunctionLowering::conditional(const ConditionalExpr& expr, bool loads) {
  Merge merge;
  for_each_arm(expr, [&](const Expr& arm) { arrive(merge, loads ? read(arm) : value(arm)); });
  return join(merge, expr.type);
}

// Both branches are evaluated, and each lane chooses.
RValue FunctionLowering::vector_conditional(const ConditionalExpr& expr) {
  const RValue condition = value(*expr.condition);
  const RValue if_true = value(*expr.if_true), if_false = value(*expr.if_false);
  return vector_select(condition, expr.condition->type, if_true, if_false, expr.type);
}

}  // namespace quern::lower
