// Which fields of each kind of node are operands.
#include "ast/operands.h"

namespace quern {

void push_operands(const Expr& expr, ExprStack& stack) {
  const auto push = [&](std::initializer_list<const Expr*> fixed, std::span<Expr* const> list = {}) {
    for (const Expr* operand : fixed) {
      if (operand) stack.push_back(operand);
    }
    for (const Expr* operand : list) stack.push_back(operand);
  };
  switch (expr.kind) {
  case ExprKind::Convert:
  case ExprKind::Unary:
  case ExprKind::Deref:
  case ExprKind::AddressOf:
  case ExprKind::Temporary:
  case ExprKind::FullExpression:
  case ExprKind::DefaultMemberInit:
  case ExprKind::Delete:
  case ExprKind::Throw:
  case ExprKind::Typeid: return push({expr.as<UnaryExpr>().operand});
  case ExprKind::Arithmetic:
  case ExprKind::Compare:
  case ExprKind::Logical:
  case ExprKind::Comma:
  case ExprKind::PointerOffset:
  case ExprKind::PointerDiff:
  case ExprKind::MakeComplex:
  case ExprKind::VectorElement:
  case ExprKind::Assign:
  case ExprKind::Update:
  case ExprKind::MemberPointerAccess: return push({expr.as<BinaryExpr>().left, expr.as<BinaryExpr>().right});
  case ExprKind::Conditional: {
    const auto& choice = expr.as<ConditionalExpr>();
    return push({choice.condition, choice.if_true, choice.if_false});
  }
  case ExprKind::Member: return push({expr.as<MemberExpr>().object});
  case ExprKind::Call: return push({expr.as<CallExpr>().callee, expr.as<CallExpr>().object}, expr.as<CallExpr>().args);
  case ExprKind::Builtin: return push({}, expr.as<BuiltinExpr>().args);
  case ExprKind::Construct: return push({}, expr.as<ConstructExpr>().args);
  case ExprKind::InitList:
    for (const InitListExpr::Element& element : expr.as<InitListExpr>().elements) stack.push_back(element.value);
    return push({expr.as<InitListExpr>().filler});
  case ExprKind::CompoundLiteral: {
    const Variable& variable = *expr.as<VariableExpr>().variable;
    return push({variable.is_automatic() ? variable.initializer : nullptr});
  }
  case ExprKind::Let: return push({expr.as<LetExpr>().variable->initializer, expr.as<LetExpr>().body});
  case ExprKind::Statements: return push({expr.as<StatementsExpr>().result});
  case ExprKind::ArrayCopy: return push({expr.as<ArrayCopyExpr>().source, expr.as<ArrayCopyExpr>().element});
  case ExprKind::New:
    return push({expr.as<NewExpr>().count, expr.as<NewExpr>().initializer}, expr.as<NewExpr>().placement);
  default: return;
  }
}

}  // namespace quern
