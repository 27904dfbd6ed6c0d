// Signed arithmetic on literals that overflows, as in INT_MAX + 1.
#include "ast/operands.h"
#include "front/warn/checks.h"

namespace quern::warn {
namespace {

// Enough for a product of units, and it keeps a long sum linear.
constexpr u32 kMaxDepth = 8;

bool is_watched(const Expr& expr) {
  return expr.kind == ExprKind::Arithmetic && expr.type->is_integer() && expr.type->is_signed &&
         expr.type->size <= sizeof(i64) &&
         (expr.op == Operator::Add || expr.op == Operator::Sub || expr.op == Operator::Mul);
}

bool fits(QualType type, i128 value) {
  const i128 limit = i128{1} << (8 * type->size - 1);
  return value < limit && value >= (type->is_signed ? -limit : 0);
}

std::optional<i128> exact_result(const BinaryExpr& expr, u32 depth);

// Nothing unless it is made of literals and does not overflow itself.
std::optional<i128> literal_value(const Expr& expr, u32 depth) {
  std::optional<i128> value;
  if (expr.kind == ExprKind::Integer) {
    value = expr.as<IntegerExpr>().value();
  } else if (depth == kMaxDepth) {
    return std::nullopt;
  } else if (is_watched(expr)) {
    value = exact_result(expr.as<BinaryExpr>(), depth + 1);
  } else if (is_conversion(expr, Conversion::Arithmetic) ||
             (expr.kind == ExprKind::Unary && expr.op == Operator::Negate)) {
    value = literal_value(operand_of(expr), depth + 1);
    if (value && expr.kind == ExprKind::Unary) value = -*value;
  }
  return value && expr.type->is_integer() && expr.type->size <= sizeof(i64) && fits(expr.type, *value) ? value
                                                                                                       : std::nullopt;
}

std::optional<i128> exact_result(const BinaryExpr& expr, u32 depth) {
  const std::optional<i128> right = literal_value(*expr.right, depth);
  const std::optional<i128> left = right ? literal_value(*expr.left, depth) : std::nullopt;
  if (!left) return std::nullopt;
  return expr.op == Operator::Add ? *left + *right : expr.op == Operator::Sub ? *left - *right : *left * *right;
}

}  // namespace

void check_overflow(Sema& s, const Expr& expr) {
  if (s.has_overflow && overflows(expr)) s.report(expr.loc, Diag::WarnOverflow, spelling(expr.op), expr.type);
}

}  // namespace quern::warn

namespace quern {

bool overflows(const Expr& expr) {
  const std::optional<i128> result =
      warn::is_watched(expr) ? warn::exact_result(expr.as<BinaryExpr>(), 0) : std::nullopt;
  return result && !warn::fits(expr.type, *result);
}

void warn_about_constant(Sema& s, const Expr& root) {
  if (!s.has_overflow) return;
  for (ExprStack stack{&root}; !stack.empty();) {
    const Expr& expr = *stack.pop_back();
    warn::check_overflow(s, expr);
    // Macros put what would overflow into the branch that is not taken.
    if (expr.kind != ExprKind::Conditional && expr.kind != ExprKind::Logical) push_operands(expr, stack);
  }
}

}  // namespace quern
