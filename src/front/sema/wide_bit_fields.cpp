#include "front/sema/wide_bit_fields.h"

#include "front/sema/conversions.h"

namespace quern {
namespace {

constexpr u32 kLongWidth = 64;

Expr* mark(Sema& s, Expr* value, u32 width) {
  if (width == 0 || value->is_error()) return value;
  Expr* marked = s.make_convert(Conversion::NoOp, value, value->type);
  marked->as<ConvertExpr>().narrow_width = width;
  return marked;
}

u64 width_of(const Expr* value) { return narrow_width(value) ? narrow_width(value) : value->type->size * 8; }

}  // namespace

Expr* narrow_to_field(Sema& s, Expr* value, const Field& field) {
  if (field.bit_width <= kLongWidth && value->type->size * 8 > kLongWidth) {
    value = convert_scalar(s, value, s.types.integer_of_size(kLongWidth / 8, value->type->is_signed));
  }
  return field.bit_width < value->type->size * 8 ? mark(s, value, field.bit_width) : value;
}

Expr* keep_narrow(Sema& s, Expr* whole, const Expr* inner) { return mark(s, whole, narrow_width(inner)); }

Expr* wrap_at(Sema& s, Expr* result, u32 width) {
  if (width == 0) return result;
  const QualType type = result->type;
  for (const Operator shift : {Operator::Shl, Operator::Shr}) {
    Expr* spare_bits = s.make_integer(s.types.int_type(), type->size * 8 - width, result->loc);
    result = s.make_binary(ExprKind::Arithmetic, shift, type, result->loc, result, spare_bits);
  }
  return mark(s, result, width);
}

u32 unify_narrow_operands(Sema& s, Expr*& left, Expr*& right) {
  if (!left->type->is_integer() || !right->type->is_integer()) return 0;
  const bool left_decides =
      width_of(left) == width_of(right) ? !left->type->is_signed : width_of(left) > width_of(right);
  const Expr* common = left_decides ? left : right;
  Expr*& other = left_decides ? right : left;
  const bool changes_value = other->type->is_signed && !common->type->is_signed;
  other = wrap_at(s, convert_scalar(s, other, common->type), changes_value ? narrow_width(common) : 0);
  return narrow_width(common);
}

}  // namespace quern
