// Finds the temporaries that live as long as the variable they initialize ([class.temporary]p6).
#include "diag/front_diags.h"
#include "front/sema/classes/classes.h"
#include "front/sema/overload/operations.h"

namespace quern {

namespace {

// The array whose element this is, or null.
Expr* subscripted_array(const UnaryExpr& deref) {
  if (deref.op != Operator::Subscript || deref.operand->kind != ExprKind::PointerOffset) return nullptr;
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
  case ExprKind::DefaultMemberInit: return expr.as<UnaryExpr>().operand;
  case ExprKind::Deref: return subscripted_array(expr.as<UnaryExpr>());
  case ExprKind::Comma: return expr.as<BinaryExpr>().right;
  case ExprKind::MemberPointerAccess: return expr.as<BinaryExpr>().left;
  default: return nullptr;
  }
}

// `is_repeated` is true within an array's filler, where one tree makes a temporary for each element.
template <class Visit>
void for_each_extendable(Sema& s, Expr* expr, bool is_repeated, const Visit& visit) {
  while (expr) {
    switch (expr->kind) {
    case ExprKind::Temporary:
      visit(expr->as<TemporaryExpr>(), is_repeated);
      expr = expr->as<TemporaryExpr>().operand;
      break;
    case ExprKind::Conditional:
      for_each_extendable(s, expr->as<ConditionalExpr>().if_true, is_repeated, visit);
      expr = expr->as<ConditionalExpr>().if_false;
      break;
    case ExprKind::InitList: {
      const auto& list = expr->as<InitListExpr>();
      if (list.op == Operator::Call) return;  // it was written in parentheses
      if (initializer_list_element(s, list.type) && !is_aggregate(s, list.type)) {
        expr = list.elements[0].value->as<ConvertExpr>().operand;
        break;
      }
      for (const InitListExpr::Element& element : list.elements) {
        if (element.value->is_glvalue() || !element.value->type->is_scalar())
          for_each_extendable(s, element.value, is_repeated, visit);
      }
      expr = list.filler;
      is_repeated = true;
      break;
    }
    default: expr = underlying_operand(*expr);
    }
  }
}

}  // namespace

void extend_lifetimes(Sema& s, Expr* initializer, Variable& variable) {
  bool has_repeated = false;
  for_each_extendable(s, initializer, false, [&](TemporaryExpr& temporary, bool is_repeated) {
    if (!is_repeated) temporary.extended_by = &variable;
    has_repeated |= is_repeated;
  });
  if (has_repeated)
    s.report(variable.loc, Diag::NotImplemented, "keeping a temporary alive for each of these omitted elements");
}

u64 count_extendable_temporaries(Sema& s, Expr* initializer) {
  u64 count = 0;
  for_each_extendable(s, initializer, false, [&](TemporaryExpr&, bool) { ++count; });
  return count;
}

}  // namespace quern
