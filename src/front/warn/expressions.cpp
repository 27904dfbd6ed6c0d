// The warnings that one expression is enough for.
#include "front/warn/checks.h"

namespace quern::warn {
namespace {

// `element` is read or written.
void check_index(Sema& s, const Expr& element) {
  const Expr* array = indexed_array(element);
  if (!array || element.loc.in_macro()) return;
  const Expr& index = *operand_of(element).as<BinaryExpr>().right;
  const auto& type = array->type->as<ArrayType>();
  if (index.kind != ExprKind::Integer || type.bound != ArrayBound::Fixed || type.count == 0) return;
  // An array that ends a struct may be meant to run on.
  const Field* field = array->kind == ExprKind::Member ? array->as<MemberExpr>().field : nullptr;
  if (field ? field->record().is_union() || field->index + 1 == field->record().fields.size()
            : array->kind != ExprKind::Variable)
    return;
  const i128 value = index.as<IntegerExpr>().value();
  if (value < 0 || value >= type.count)
    s.report(element.loc, Diag::WarnIndexOutOfBounds, static_cast<i64>(value), array->type);
}

// False wherever the form of the expression might show that it is not.
bool may_be_negative(const Expr& root) {
  const Expr* expr = &root;
  while (expr->kind == ExprKind::Arithmetic && (expr->op == Operator::Add || expr->op == Operator::Sub ||
                                                expr->op == Operator::Mul || expr->op == Operator::Div)) {
    expr = expr->as<BinaryExpr>().left;
  }
  if (is_conversion(*expr, Conversion::Arithmetic) && !expr->is_explicit) expr = &operand_of(*expr);
  if (!expr->type->is_signed || expr->type->is_enum()) return false;
  if (expr->kind == ExprKind::Call) {
    const Expr& callee = *expr->as<CallExpr>().callee;
    const Function* function = named_function(callee);
    return !function || (!function->is_constexpr && function->builtin == Builtin{});
  }
  if (!is_conversion(*expr, Conversion::Load)) return expr->kind == ExprKind::PointerDiff;
  const Expr* object = &operand_of(*expr);
  while (object->kind == ExprKind::Member || indexed_array(*object)) {
    object = object->kind == ExprKind::Member ? object->as<MemberExpr>().object : indexed_array(*object);
  }
  if (object->kind != ExprKind::Variable) return object->kind == ExprKind::Deref;
  return !object->type.is_const() || object->as<VariableExpr>().variable->storage == Storage::Parameter;
}

void check_comparison(Sema& s, const BinaryExpr& expr) {
  const QualType type = expr.left->type;
  if (!type->is_integer() || type->is_signed) return;
  for (const auto& [side, other] : {std::pair{expr.left, expr.right}, std::pair{expr.right, expr.left}}) {
    if (!is_conversion(*side, Conversion::Arithmetic) || side->is_explicit || !may_be_negative(operand_of(*side)))
      continue;
    // Equality with something known to be small means the same either way.
    const bool is_equality = expr.op == Operator::Equal || expr.op == Operator::NotEqual;
    const bool is_open =
        is_conversion(*other, Conversion::Load) ? !operand_of(*other).type.is_const() : other->kind == ExprKind::Call;
    if ((is_equality && !is_open) || (other->kind == ExprKind::Convert && !is_conversion(*other, Conversion::Load)))
      return;
    s.report(expr.loc, sign_compare_warning(s), written_type(operand_of(*side)), written_type(*other));
  }
}

}  // namespace

const Expr* indexed_array(const Expr& expr) {
  if (expr.kind != ExprKind::Deref) return nullptr;
  const Expr& pointer = operand_of(expr);
  if (pointer.kind != ExprKind::PointerOffset || pointer.op != Operator::Add) return nullptr;
  const Expr& base = *pointer.as<BinaryExpr>().left;
  return is_conversion(base, Conversion::Decay) && operand_of(base).type->is_array() ? &operand_of(base) : nullptr;
}

const Expr& as_written(const Expr& root) {
  const Expr* expr = &root;
  while (expr->kind == ExprKind::FullExpression ||
         (expr->kind == ExprKind::Convert && !expr->is_explicit && !expr->is_parenthesized &&
          !is_conversion(*expr, Conversion::ToVoid))) {
    expr = &operand_of(*expr);
  }
  return *expr;
}

const DiagInfo& sign_compare_warning(const Sema& s) { return s.cxx ? Diag::WarnSignCompareCxx : Diag::WarnSignCompare; }

void check_node(Sema& s, const Expr& expr) {
  switch (expr.kind) {
  case ExprKind::Arithmetic: return check_overflow(s, expr);
  case ExprKind::Compare: return check_comparison(s, expr.as<BinaryExpr>());
  case ExprKind::Call: return check_format(s, expr.as<CallExpr>());
  case ExprKind::Assign:
  case ExprKind::Update: return check_index(s, *expr.as<BinaryExpr>().left);
  case ExprKind::Convert:
    if (is_conversion(expr, Conversion::Load)) check_index(s, operand_of(expr));
    return;
  default: return;
  }
}

void check_condition(Sema& s, const Expr& condition) {
  const Expr& written = as_written(condition);
  if (written.kind == ExprKind::Assign && !written.is_parenthesized) s.report(written.loc, Diag::WarnAssignmentTested);
}

void check_discarded(Sema& s, const Expr& expr) {
  const Expr& written = as_written(expr);
  if (written.loc.in_macro()) return;
  if (written.kind == ExprKind::Compare || written.kind == ExprKind::Arithmetic || written.kind == ExprKind::Unary) {
    s.report(written.loc, Diag::WarnUnusedValue, spelling(written.op));
  } else if (written.kind == ExprKind::Function) {
    s.report(written.loc, Diag::WarnUnusedValue, written.as<FunctionExpr>().function->name);
  } else if (written.kind == ExprKind::Variable && !written.type.is_volatile() &&
             written.as<VariableExpr>().variable->name) {
    s.report(written.loc, Diag::WarnUnusedValue, written.as<VariableExpr>().variable->name);
  }
}

void check_result(Sema& s, const Function& function, const Expr& result) {
  const QualType type = function.signature().result;
  if (!type->is_pointer() && !type->is_reference()) return;
  // Each step keeps to the same object, until the object itself is reached.
  for (const Expr* expr = &result;;) {
    if (expr->kind == ExprKind::Variable) {
      const Variable& variable = *expr->as<VariableExpr>().variable;
      if (variable.name && variable.is_automatic() && !variable.type->is_reference()) {
        s.report(result.loc, Diag::WarnReturnsLocal, variable.name);
      }
      return;
    }
    if (expr->kind == ExprKind::Temporary) {
      if (type->is_reference()) s.report(result.loc, Diag::WarnReturnsTemporary);
      return;
    }
    if (const Expr* array = indexed_array(*expr)) {
      expr = array;
    } else if (expr->kind == ExprKind::PointerOffset) {
      expr = expr->as<BinaryExpr>().left;
    } else if (expr->kind == ExprKind::Member && !expr->as<MemberExpr>().field->type->is_reference()) {
      expr = expr->as<MemberExpr>().object;
    } else if (expr->kind == ExprKind::AddressOf || expr->kind == ExprKind::FullExpression ||
               is_conversion(*expr, Conversion::Decay) || is_conversion(*expr, Conversion::NoOp) ||
               is_conversion(*expr, Conversion::ToBase)) {
      expr = &operand_of(*expr);
    } else {
      return;
    }
  }
}

const Enum* switched_enumeration(const SwitchStmt& stmt) {
  const Expr* expr = stmt.condition;
  while (!expr->type->is_enum() && !expr->is_explicit &&
         (expr->kind == ExprKind::FullExpression || is_conversion(*expr, Conversion::Arithmetic))) {
    expr = &operand_of(*expr);
  }
  return expr->type.enumeration();
}

const Enumerator* first_missing_case(const SwitchStmt& stmt) {
  const Enum* enumeration = switched_enumeration(stmt);
  for (const Enumerator* next = enumeration ? enumeration->first : nullptr; next; next = next->next) {
    const auto found = std::partition_point(stmt.cases.begin(), stmt.cases.end(),
                                            [&](const SwitchStmt::Case& range) { return range.high < next->value; });
    const bool is_named = found != stmt.cases.end() && found->low <= next->value;
    if (!is_named && !next->has(Attr::Unused) && !next->has(Attr::Deprecated)) return next;
  }
  return nullptr;
}

}  // namespace quern::warn
