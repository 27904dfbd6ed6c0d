// Types as the user wrote them, for messages and for alignment. A type does not know its typedef, but the declaration
// that it came from does.
#include "front/sema/suggestions.h"

namespace quern {

MessageArg written_type(const Expr& root) {
  for (const Expr* expr = &root;;) {
    switch (expr->kind) {
    case ExprKind::Variable: return {root.type, expr->as<VariableExpr>().variable->written_with};
    case ExprKind::Member: return {root.type, expr->as<MemberExpr>().field->written_with};
    case ExprKind::Function: return {root.type, expr->as<FunctionExpr>().function->written_with};
    case ExprKind::Call: expr = expr->as<CallExpr>().callee; break;
    case ExprKind::PointerOffset:
    case ExprKind::Arithmetic: expr = expr->as<BinaryExpr>().left; break;
    case ExprKind::Convert:
      if (expr->is_explicit) return root.type;
      [[fallthrough]];
    case ExprKind::Deref:
    case ExprKind::AddressOf: expr = expr->as<UnaryExpr>().operand; break;
    default: return root.type;
    }
  }
}

const Typedef* aligning_typedef(const Expr& expr) {
  const Typedef* named = expr.is_lvalue() ? written_type(expr).written_with : nullptr;
  if (!named || named->attr_values->alignment == 0) return nullptr;
  for (QualType type = expr.type; type.unqualified() != named->type.unqualified(); type = type.element()) {
    if (!type->is_array()) return nullptr;
  }
  return named;
}

std::string spell_with_typedef(const MessageArg& arg, bool is_cxx) {
  if (!arg.written_with || arg.written_with->name->text().starts_with("__")) return {};
  const QualType named = arg.written_with->type;
  std::string stars;
  QualType type = arg.type;
  for (; type.unqualified() != named.unqualified(); type = type.pointee()) {
    if (!type->is_pointer() || type.qualifiers()) return {};
    stars += '*';
  }
  const Qualifiers added = type.qualifiers() & ~named.qualifiers();
  if (added & ~kConst) return {};
  return (added ? "const " : "") + std::string(arg.written_with->name->text()) + (stars.empty() || is_cxx ? "" : " ") +
         stars;
}

}  // namespace quern
