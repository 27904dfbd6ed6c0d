// In gcc's C, a bit-field that is wider than int and narrower than its declared type has an integer type of its own
// width, which takes part in the usual arithmetic conversions and at which arithmetic wraps. Here such a "narrow" value
// keeps a standard type, under a conversion that records the width.
#pragma once

#include "front/sema/sema.h"

namespace quern {

// The width of a promoted operand that is narrow, or else 0.
inline u32 narrow_width(const Expr* value) {
  return value->kind == ExprKind::Convert ? value->as<ConvertExpr>().narrow_width : 0;
}

// `value` is that of the field, already promoted by its declared type.
Expr* narrow_to_field(Sema& s, Expr* value, const Field& field);
// For an expression that only passes on the value of its operand `inner`.
Expr* keep_narrow(Sema& s, Expr* whole, const Expr* inner);
// Cuts the result of an operation to a width, unless that is 0.
Expr* wrap_at(Sema& s, Expr* result, u32 width);

u32 unify_narrow_operands(Sema& s, Expr*& left, Expr*& right);
// If one of two promoted integers is narrow, converts both to their common type. Returns its width if that is narrow.
inline u32 unify_if_narrow(Sema& s, Expr*& left, Expr*& right) {
  return narrow_width(left) || narrow_width(right) ? unify_narrow_operands(s, left, right) : 0;
}

}  // namespace quern
