// Finds the temporaries that live as long as the variable they initialize ([class.temporary]p6).
#include "front/sema/classes/classes.h"
#include "front/sema/overload/operations.h"

namespace quern {

namespace {

// The array whose element this is, or null.
Expr* subscripted_array(const UnaryExpr& deref) {
  if (deref.operand->kind != ExprKind::PointerOffset) return nullptr;
  const Expr* pointer = deref.operand->as<BinaryExpr>().left;
  const bool decays = is_conversion(*pointer, Conversion::Decay);
  return decays ? pointer->as<ConvertExpr>().operand : nullptr;
}

// The operand that the expression is, or is a part of. Null if there is none.
Expr* underlying_operand(Expr& expr) {
  switch (expr.kind) {
  case ExprKind::Member:
    return expr.as<MemberExpr>().field->type->is_reference() ? nullptr : expr.as<MemberExpr>().object;
  case ExprKind::Convert: {
    Expr* operand = expr.as<ConvertExpr>().operand;
    return !expr.is_glvalue() && expr.as<ConvertExpr>().conversion != Conversion::NoOp ? nullptr : operand;
  }
  case ExprKind::Deref: return subscripted_array(expr.as<UnaryExpr>());
  case ExprKind::Comma: return expr.as<BinaryExpr>().right;
  case ExprKind::MemberPointerAccess: return expr.as<BinaryExpr>().left;
  default: return nullptr;
  }
}

void extend_in_list(Sema& s, const InitListExpr& list, Variable& variable) {
  if (list.op == Operator::Call) return;  // it was written in parentheses
  if (initializer_list_element(s, list.type) && !is_aggregate(s, list.type)) {
    return extend_lifetimes(s, list.elements[0].value->as<ConvertExpr>().operand, variable);
  }
  for (const InitListExpr::Element& element : list.elements) {
    if (element.value->is_glvalue() || !element.value->type->is_scalar()) extend_lifetimes(s, element.value, variable);
  }
}

}  // namespace

void extend_lifetimes(Sema& s, Expr* initializer, Variable& variable) {
  for (Expr* expr = initializer; expr;) {
    switch (expr->kind) {
    case ExprKind::Temporary:
      expr->as<TemporaryExpr>().extended_by = &variable;
      expr = expr->as<TemporaryExpr>().operand;
      break;
    case ExprKind::Conditional:
      extend_lifetimes(s, expr->as<ConditionalExpr>().if_true, variable);
      expr = expr->as<ConditionalExpr>().if_false;
      break;
    case ExprKind::InitList: return extend_in_list(s, expr->as<InitListExpr>(), variable);
    default: expr = underlying_operand(*expr);
    }
  }
}

}  // namespace quern
