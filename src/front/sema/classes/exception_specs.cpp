// Which functions and expressions may throw ([except.spec]).
#include "ast/operands.h"
#include "front/sema/classes/special_members.h"
#include "front/sema/cxx/deferred.h"

namespace quern {
namespace {

bool destruction_can_throw(Sema& s, QualType type) {
  Record* record = type.base_element().record();
  return record && record->is_complete && !is_plain(*record) && !is_noexcept(s, destructor_of(s, *record));
}

bool passing_can_throw(Sema& s, std::span<Expr* const> args) {
  return std::any_of(args.begin(), args.end(),
                     [&](const Expr* arg) { return !arg->is_glvalue() && destruction_can_throw(s, arg->type); });
}

bool callee_can_throw(Sema& s, const Expr& callee) {
  if (callee.kind == ExprKind::Function) return !is_noexcept(s, *callee.as<FunctionExpr>().function);
  const Expr& pointer = callee.kind == ExprKind::MemberPointerAccess ? *callee.as<BinaryExpr>().right : callee;
  return !pointer.type.pointee()->as<FunctionType>().flags.is_noexcept;
}

// Leaving aside its operands.
bool node_can_throw(Sema& s, const Expr& expr) {
  switch (expr.kind) {
  case ExprKind::Throw:
  case ExprKind::Statements: return true;
  case ExprKind::Call:
    return callee_can_throw(s, *expr.as<CallExpr>().callee) || passing_can_throw(s, expr.as<CallExpr>().args);
  case ExprKind::Construct:
    return !is_noexcept(s, *expr.as<ConstructExpr>().constructor) ||
           passing_can_throw(s, expr.as<ConstructExpr>().args);
  case ExprKind::Temporary: return destruction_can_throw(s, expr.type);
  case ExprKind::New: return !is_noexcept(s, *expr.as<NewExpr>().allocator);
  case ExprKind::Delete: {
    const auto& deletion = expr.as<DeleteExpr>();
    return destruction_can_throw(s, deletion.operand->type.pointee()) ||
           (deletion.deallocator && !is_noexcept(s, *deletion.deallocator));
  }
  case ExprKind::Convert: return expr.as<ConvertExpr>().conversion == Conversion::DynamicCast && expr.is_glvalue();
  case ExprKind::Typeid: return expr.as<TypeidExpr>().operand && expr.as<TypeidExpr>().operand->kind == ExprKind::Deref;
  default: return false;
  }
}

bool initialization_can_throw(Sema& s, const Expr& expr) {
  return any_subexpression(expr, [&](const Expr& node) { return node_can_throw(s, node); });
}

bool is_implied_noexcept(Sema& s, Function& function) {
  if (function.function_kind == FunctionKind::Destructor) {
    if (!function.is_implicit && !s.language.cxx_at_least(2011)) return false;
    const SmallVector<Part> parts = parts_of(*function.owner(), false);
    return std::none_of(parts.begin(), parts.end(),
                        [&](const Part& part) { return !part.is_variant && destruction_can_throw(s, part.type); });
  }
  if (!function.is_defaulted) return function.op == Operator::Delete || function.op == Operator::DeleteArray;
  const Implied implied = analyze_defaulted(s, function);
  const FreshPosition fresh(s);
  s.is_unevaluated = true;
  const auto is_quiet = [&](Function* callee) {
    // The arguments beyond those that are passed are defaults.
    for (u32 index = function.params.size(); index < callee->params.size(); ++index) {
      if (!has_default_argument(*callee->params[index])) continue;
      if (can_throw(s, *default_argument(s, *callee, index, function.loc))) return false;
    }
    return is_noexcept(s, *callee);
  };
  return std::all_of(implied.callees.begin(), implied.callees.end(), is_quiet) &&
         std::none_of(implied.initialized.begin(), implied.initialized.end(), [&](Field* field) {
           return initialization_can_throw(s, *member_initializer(s, *field, function.loc));
         });
}

}  // namespace

bool is_noexcept(Sema& s, Function& function) {
  if (function.throws != Throws::Unresolved) return function.throws == Throws::Never;
  const Record* owner = function.owner();
  const bool has_condition = function.info->noexcept_condition;
  if (!has_condition && is_defaulted_comparison(function))
    return settle_comparison(s, function), function.throws == Throws::Never;
  // Nothing is known yet about a pattern, nor about the members of a class that is being defined.
  if (function.is_templated || (!has_condition && owner && !owner->is_complete)) return !has_condition;
  if (!has_condition) function.throws = Throws::May;  // in case it depends on itself
  const bool result = has_condition ? evaluate_noexcept_condition(s, function) : is_implied_noexcept(s, function);
  function.throws = result ? Throws::Never : Throws::May;
  return result;
}

QualType type_with_noexcept(Sema& s, Function& function) {
  if (!s.language.cxx_at_least(2017) || !is_noexcept(s, function)) return function.type;
  const FunctionType& signature = function.signature();
  FunctionFlags flags = signature.flags;
  flags.is_noexcept = true;
  return s.types.function(signature.result, signature.params, flags);
}

bool can_throw(Sema& s, const Expr& expr) {
  return (!expr.is_glvalue() && destruction_can_throw(s, expr.type)) || initialization_can_throw(s, expr);
}

}  // namespace quern
