// What can be told about an expression from its form alone.
#include "ast/builtins.h"
#include "ast/operands.h"
#include "front/eval/evaluator.h"

namespace quern {
namespace {

bool is_pure(const BuiltinExpr& expr) {
  const Builtin operation = expr.builtin;
  if (operation >= Builtin::AddOverflow && operation <= Builtin::MulOverflow) return expr.args.size() == 2;
  return operation == Builtin::Expect || (operation >= Builtin::ConstantP && operation <= Builtin::Shuffle);
}

// C23's named constants: a constexpr variable, or a member of one.
bool is_named_constant(const Expr* expr) {
  while (expr->kind == ExprKind::Member) expr = expr->as<MemberExpr>().object;
  return (expr->kind == ExprKind::Variable || expr->kind == ExprKind::CompoundLiteral) &&
         expr->as<VariableExpr>().variable->is_constexpr;
}

bool is_constant_operand(const ConvertExpr& expr) {
  const Expr& operand = *expr.operand;
  if (expr.conversion == Conversion::Load) return is_named_constant(&operand);
  if (!expr.is_explicit || !operand.type->is_floating()) return false;
  return operand.kind == ExprKind::Floating ||
         (is_conversion(operand, Conversion::Load) && is_named_constant(operand.as<ConvertExpr>().operand));
}

bool has_own_side_effect(const Expr& expr) {
  switch (expr.kind) {
  case ExprKind::Assign:
  case ExprKind::Update:
  case ExprKind::Statements:
  case ExprKind::FullExpression:
  case ExprKind::Construct:
  case ExprKind::New:
  case ExprKind::Delete:
  case ExprKind::Throw: return true;
  case ExprKind::Typeid: return expr.as<TypeidExpr>().operand != nullptr;
  case ExprKind::Builtin: return !is_pure(expr.as<BuiltinExpr>());
  case ExprKind::Call: {
    const auto& call = expr.as<CallExpr>();
    if (call.callee->kind != ExprKind::Function || call.is_virtual) return true;
    const Function& callee = *call.callee->as<FunctionExpr>().function;
    return !callee.has(Attr::Const) && !callee.has(Attr::Pure);
  }
  case ExprKind::Convert: {
    const auto& convert = expr.as<ConvertExpr>();
    if (convert.conversion == Conversion::Load) return convert.operand->type.qualifiers() & (kVolatile | kAtomic);
    return convert.conversion == Conversion::DynamicCast && convert.is_glvalue();
  }
  default: return false;
  }
}

}  // namespace

bool is_integer_constant_expression(const Expr& root) {
  for (ExprStack pending{&root}; !pending.empty();) {
    const Expr& expr = *pending.pop_back();
    if (!expr.type->is_integer() || expr.is_glvalue()) return false;
    switch (expr.kind) {
    case ExprKind::Integer:
    case ExprKind::Unary:
    case ExprKind::Arithmetic:
    case ExprKind::Compare:
    case ExprKind::Logical: break;
    case ExprKind::Convert:
      if (is_constant_operand(expr.as<ConvertExpr>())) continue;
      break;
    case ExprKind::Conditional: {
      // GNU C ignores the branch that __builtin_constant_p rejects. Here that has been folded to an Integer.
      const auto& choice = expr.as<ConditionalExpr>();
      if (choice.condition->kind != ExprKind::Integer || !choice.condition->is_folded) break;
      pending.push_back(choice.condition->as<IntegerExpr>().value() ? choice.if_true : choice.if_false);
      continue;
    }
    case ExprKind::Builtin:
      if (expr.as<BuiltinExpr>().builtin == Builtin::ConstantP) continue;
      if (is_pure(expr.as<BuiltinExpr>())) break;
      return false;
    default: return false;
    }
    push_operands(expr, pending);
  }
  return true;
}

bool has_side_effects(const Expr& expr) { return any_subexpression(expr, has_own_side_effect); }

}  // namespace quern
