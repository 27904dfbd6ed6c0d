#include "ast/dependent_expr.h"

#include "base/hash.h"

namespace quern {

namespace {

bool equal_lists(std::span<Expr* const> a, std::span<Expr* const> b) {
  return std::equal(a.begin(), a.end(), b.begin(), b.end(), equal_expressions);
}

bool equal_dependent(const DependentExpr& a, const DependentExpr& b) {
  return a.hash == b.hash && a.form == b.form && a.has_braces == b.has_braces && a.has_parens == b.has_parens &&
         a.is_global == b.is_global && a.level == b.level && a.index == b.index && a.horizon == b.horizon &&
         a.name == b.name && a.decl == b.decl && a.scope == b.scope && a.operand_type == b.operand_type &&
         a.conversion_type == b.conversion_type && a.template_args == b.template_args &&
         equal_lists(a.operands, b.operands);
}

}  // namespace

u32 hash_expression(const Expr* expr) {
  if (!expr) return 0;
  if (expr->kind == ExprKind::Dependent) return expr->as<DependentExpr>().hash;
  const u64 hash = hash_combine(static_cast<u64>(expr->kind), expr->type.bits());
  switch (expr->kind) {
  case ExprKind::Integer: return hash_words(hash, expr->as<IntegerExpr>().low);
  case ExprKind::Variable: return hash_words(hash, expr->as<VariableExpr>().variable);
  case ExprKind::Function: return hash_words(hash, expr->as<FunctionExpr>().function);
  case ExprKind::AddressOf:
  case ExprKind::Convert: return hash_words(hash, u64{hash_expression(expr->as<UnaryExpr>().operand)});
  case ExprKind::Overloads: return hash_words(expr);
  default: return hash_words(hash);
  }
}

bool equal_expressions(const Expr* a, const Expr* b) {
  if (a == b) return true;
  if (!a || !b || a->kind != b->kind || a->op != b->op || a->type != b->type) return false;
  switch (a->kind) {
  case ExprKind::Dependent:
    return a->is_parenthesized == b->is_parenthesized &&
           equal_dependent(a->as<DependentExpr>(), b->as<DependentExpr>());
  case ExprKind::Braces: return equal_lists(a->as<BracesExpr>().items, b->as<BracesExpr>().items);
  case ExprKind::Integer: return a->as<IntegerExpr>().value() == b->as<IntegerExpr>().value();
  case ExprKind::Floating: return a->as<FloatingExpr>().value.is_identical(b->as<FloatingExpr>().value);
  case ExprKind::Bytes: return a->as<BytesExpr>().bytes == b->as<BytesExpr>().bytes;
  case ExprKind::Variable:
    return a->as<VariableExpr>().variable == b->as<VariableExpr>().variable &&
           a->is_parenthesized == b->is_parenthesized;
  case ExprKind::Function: return a->as<FunctionExpr>().function == b->as<FunctionExpr>().function;
  case ExprKind::MemberAddress: return a->as<MemberAddressExpr>().member == b->as<MemberAddressExpr>().member;
  case ExprKind::Zero:
  case ExprKind::This: return true;
  case ExprKind::Member:
    return a->as<MemberExpr>().field == b->as<MemberExpr>().field &&
           equal_expressions(a->as<MemberExpr>().object, b->as<MemberExpr>().object);
  case ExprKind::Convert:
  case ExprKind::Unary:
  case ExprKind::Deref:
  case ExprKind::AddressOf:
  case ExprKind::Temporary: return equal_expressions(a->as<UnaryExpr>().operand, b->as<UnaryExpr>().operand);
  case ExprKind::Arithmetic:
  case ExprKind::Compare:
  case ExprKind::Logical:
  case ExprKind::PointerOffset:
    return equal_expressions(a->as<BinaryExpr>().left, b->as<BinaryExpr>().left) &&
           equal_expressions(a->as<BinaryExpr>().right, b->as<BinaryExpr>().right);
  case ExprKind::Call:
    return equal_expressions(a->as<CallExpr>().callee, b->as<CallExpr>().callee) &&
           equal_expressions(a->as<CallExpr>().object, b->as<CallExpr>().object) &&
           equal_lists(a->as<CallExpr>().args, b->as<CallExpr>().args);
  default: return false;
  }
}

}  // namespace quern
