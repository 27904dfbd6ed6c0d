// What can be told about an expression from its form alone. Both walks keep their own stack, as chains are deep.
#include "ast/builtins.h"
#include "front/eval/evaluator.h"

namespace quern {
namespace {

using Pending = SmallVector<const Expr*, 16>;

// Adds the operands of the kinds that are nothing more than an operator. False for any other kind.
bool add_operands(const Expr& expr, Pending& pending) {
  switch (expr.kind) {
  case ExprKind::Convert:
  case ExprKind::Unary:
  case ExprKind::Deref:
  case ExprKind::AddressOf:
  case ExprKind::Temporary:
  case ExprKind::DefaultMemberInit: pending.push_back(expr.as<UnaryExpr>().operand); return true;
  case ExprKind::Arithmetic:
  case ExprKind::Compare:
  case ExprKind::Logical:
  case ExprKind::Comma:
  case ExprKind::PointerOffset:
  case ExprKind::PointerDiff:
  case ExprKind::MakeComplex:
  case ExprKind::VectorElement:
  case ExprKind::MemberPointerAccess:
    pending.push_back(expr.as<BinaryExpr>().left);
    pending.push_back(expr.as<BinaryExpr>().right);
    return true;
  case ExprKind::Conditional:
    pending.push_back(expr.as<ConditionalExpr>().condition);
    pending.push_back(expr.as<ConditionalExpr>().if_true);
    pending.push_back(expr.as<ConditionalExpr>().if_false);
    return true;
  case ExprKind::Member: pending.push_back(expr.as<MemberExpr>().object); return true;
  default: return false;
  }
}

void add_all(std::span<Expr* const> exprs, Pending& pending) {
  for (const Expr* expr : exprs) pending.push_back(expr);
}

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
         (operand.kind == ExprKind::Convert && operand.as<ConvertExpr>().conversion == Conversion::Load &&
          is_named_constant(operand.as<ConvertExpr>().operand));
}

}  // namespace

bool is_integer_constant_expression(const Expr& root) {
  for (Pending pending{&root}; !pending.empty();) {
    const Expr& expr = *pending.pop_back();
    if (!expr.type->is_integer() || expr.is_glvalue() || expr.kind == ExprKind::Comma) return false;
    if (expr.kind == ExprKind::Integer) continue;
    if (expr.kind == ExprKind::Convert && is_constant_operand(expr.as<ConvertExpr>())) continue;
    if (expr.kind == ExprKind::Conditional) {
      // GNU C ignores the branch that __builtin_constant_p rejects. Here that has been folded to an Integer.
      const auto& choice = expr.as<ConditionalExpr>();
      if (choice.condition->kind == ExprKind::Integer && choice.condition->is_folded) {
        pending.push_back(choice.condition->as<IntegerExpr>().value() ? choice.if_true : choice.if_false);
        continue;
      }
    }
    if (expr.kind == ExprKind::Builtin && is_pure(expr.as<BuiltinExpr>())) {
      if (expr.as<BuiltinExpr>().builtin != Builtin::ConstantP) add_all(expr.as<BuiltinExpr>().args, pending);
    } else if (!add_operands(expr, pending)) {
      return false;
    }
  }
  return true;
}

bool has_side_effects(const Expr& root) {
  for (Pending pending{&root}; !pending.empty();) {
    const Expr& expr = *pending.pop_back();
    switch (expr.kind) {
    case ExprKind::Error:
    case ExprKind::Integer:
    case ExprKind::Floating:
    case ExprKind::Bytes:
    case ExprKind::Variable:
    case ExprKind::Function:
    case ExprKind::LabelAddress:
    case ExprKind::Zero:
    case ExprKind::Uninitialized:
    case ExprKind::This:
    case ExprKind::MemberAddress: break;
    case ExprKind::Let: pending.push_back(expr.as<LetExpr>().body); [[fallthrough]];
    case ExprKind::CompoundLiteral: {
      const Variable* variable =
          expr.kind == ExprKind::Let ? expr.as<LetExpr>().variable : expr.as<VariableExpr>().variable;
      if (variable->is_automatic() && variable->initializer) pending.push_back(variable->initializer);
      break;
    }
    case ExprKind::InitList:
      for (const auto& element : expr.as<InitListExpr>().elements) pending.push_back(element.value);
      if (const Expr* filler = expr.as<InitListExpr>().filler) pending.push_back(filler);
      break;
    case ExprKind::Builtin:
      if (!is_pure(expr.as<BuiltinExpr>())) return true;
      add_all(expr.as<BuiltinExpr>().args, pending);
      break;
    case ExprKind::Call: {
      const auto& call = expr.as<CallExpr>();
      const Function* callee =
          call.callee->kind == ExprKind::Function ? call.callee->as<FunctionExpr>().function : nullptr;
      if (!callee || call.is_virtual || !(callee->has(Attr::Const) || callee->has(Attr::Pure))) return true;
      if (call.object) pending.push_back(call.object);
      add_all(call.args, pending);
      break;
    }
    case ExprKind::Convert: {
      const auto& convert = expr.as<ConvertExpr>();
      const QualType from = convert.operand->type;
      if (convert.conversion == Conversion::Load && (from.is_volatile() || from.is_atomic())) return true;
      if (convert.conversion == Conversion::DynamicCast && convert.is_glvalue()) return true;
      [[fallthrough]];
    }
    default:
      if (!add_operands(expr, pending)) return true;
    }
  }
  return false;
}

}  // namespace quern
