// The conditional operator (C17 6.5.15).
#include "diag/front_diags.h"
#include "front/sema/conversions.h"
#include "front/sema/expressions.h"
#include "front/sema/overload/operations.h"
#include "front/sema/types.h"
#include "front/sema/wide_bit_fields.h"

namespace quern {

namespace {

QualType common_pointer_type(Sema& s, const Expr* a, const Expr* b, SourceLoc loc) {
  if (!a->type->is_pointer()) std::swap(a, b);
  if (is_null_pointer_constant(s, b)) return a->type;
  if (b->type->is_integer()) {
    s.report(loc, Diag::ConditionalMismatch, a->type, b->type);
    return a->type;
  }
  if (!b->type->is_pointer()) return {};
  if (is_null_pointer_constant(s, a)) return b->type;

  const QualType x = a->type.pointee(), y = b->type.pointee();
  const Qualifiers qualifiers = x.qualifiers() | y.qualifiers();
  if (are_compatible(s, x.unqualified(), y.unqualified())) {
    return s.types.pointer_to(composite_type(s, x.unqualified(), y.unqualified()).with(qualifiers));
  }
  if (!x->is_void() && !y->is_void()) s.report(loc, Diag::ConditionalMismatch, a->type, b->type);
  return s.types.pointer_to(s.types.void_type().with(qualifiers & ~kAtomic));
}

Expr* build_c_conditional(Sema& s, Expr* condition, Expr* if_true, Expr* if_false, SourceLoc loc) {
  if_true = promote(s, if_true);
  if_false = promote(s, if_false);
  const u32 width = unify_if_narrow(s, if_true, if_false);
  const QualType a = if_true->type, b = if_false->type;
  if (a->is_arithmetic() && b->is_arithmetic() && has_excess_precision(s, common_arithmetic_type(s, a, b))) {
    const QualType precise = precise_type(s, common_arithmetic_type(s, a, b));
    Expr* choice = build_c_conditional(s, condition, convert_scalar(s, if_true, precise),
                                       convert_scalar(s, if_false, precise), loc);
    return convert_scalar(s, choice, common_arithmetic_type(s, a, b));
  }
  QualType type;
  if (a->is_void() || b->is_void()) {
    type = s.types.void_type();
    if (a != b) s.report(loc, Diag::ConditionalOneVoid);
    if (a != type) if_true = s.make_convert(Conversion::ToVoid, if_true, type);
    if (b != type) if_false = s.make_convert(Conversion::ToVoid, if_false, type);
  } else if (a == b) {
    type = a;
  } else if (a->is_record() && are_compatible(s, a, b)) {
    type = a;
    if_false = s.make_convert(Conversion::NoOp, if_false, type);
  } else {
    if (a->is_arithmetic() && b->is_arithmetic()) type = common_arithmetic_type(s, a, b);
    if (a->is_pointer() || b->is_pointer()) type = common_pointer_type(s, if_true, if_false, loc);
    if (!type) return s.error(loc, Diag::ConditionalIncompatible, a, b);
    if_true = convert_scalar(s, if_true, type);
    if_false = convert_scalar(s, if_false, type);
  }
  if (type->is_error()) return s.make_error(loc);
  Expr* choice =
      s.make_expr<ConditionalExpr>(ExprKind::Conditional, Category::PRValue, type, loc, condition, if_true, if_false);
  return wrap_at(s, choice, width);
}

}  // namespace

Expr* build_conditional(Sema& s, Expr* condition, Expr* if_true, Expr* if_false, SourceLoc loc) {
  if (condition->is_error() || (if_true && if_true->is_error()) || if_false->is_error()) return s.make_error(loc);
  if (s.cxx) return build_cxx_conditional(s, condition, if_true, if_false, loc);
  if (!if_true) {
    Expr* value = rvalue(s, condition);
    if (value->is_error() || integer_constant(s, value)) return build_conditional(s, value, value, if_false, loc);
    value = promote(s, value);
    Variable& saved = make_hidden_variable(s, value->type, value, loc);
    if_true = keep_narrow(s, rvalue(s, refer_to_variable(s, saved, loc)), value);
    Expr* choice = build_conditional(s, refer_to_variable(s, saved, loc), if_true, if_false, loc);
    return keep_narrow(s, build_let(s, saved, choice), choice);
  }
  condition = convert_to_condition(s, condition);
  return condition->is_error() ? condition : build_c_conditional(s, condition, if_true, if_false, loc);
}

}  // namespace quern
