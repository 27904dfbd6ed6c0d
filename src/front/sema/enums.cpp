// Enumerations: the values of enumerators, and the choice of an underlying type as gcc makes it.
#include "diag/front_diags.h"
#include "front/sema/attributes.h"
#include "front/sema/conversions.h"
#include "front/sema/declarations.h"
#include "front/sema/expressions.h"
#include "front/sema/types.h"

namespace quern {

namespace {

bool holds(QualType type, i128 value) { return static_cast<i128>(integer_format(type).wrap(value)) == value; }

// The first integer type of at least `size` bytes that holds both ends.
QualType type_holding(Sema& s, u64 size, i128 lowest, i128 highest, bool is_signed) {
  constexpr u64 kWidest = 16;
  for (; size < kWidest; size *= 2) {
    const QualType type = s.types.integer_of_size(size, is_signed);
    if (holds(type, lowest) && holds(type, highest)) break;
  }
  return s.types.integer_of_size(size, is_signed);
}

void set_underlying_type(Sema& s, Enum& enumeration, QualType type) {
  enumeration.underlying = type;
  enumeration.promoted = promoted_type(s, type);
  TypeTable::complete(enumeration, type->size, type->alignment, type->is_signed);
}

}  // namespace

void fix_underlying_type(Sema& s, Enum& enumeration, QualType type, SourceLoc loc) {
  type = type.unqualified();
  if (!type->is_integer() || type->is_enum()) {
    s.report(loc, Diag::BadUnderlyingType, type);
    type = s.types.int_type();
  }
  if (enumeration.underlying && enumeration.underlying != type) {
    s.report(loc, Diag::ConflictingTypes, enumeration, type, enumeration.underlying);
  }
  enumeration.has_fixed_type = true;
  set_underlying_type(s, enumeration, type);
}

void declare_enumerator(Sema& s, EnumBody& body, Name* name, Expr* value, const Attributes& attributes, SourceLoc loc) {
  Enum& enumeration = body.enumeration;
  Enumerator& enumerator = s.make_decl<Enumerator>(name, loc, &enumeration);
  enumerator.type = s.types.int_type();
  if (value) {
    value = promote(s, value);
    const std::optional<i128> number = require_integer_constant(s, value, "the value of an enumerator");
    enumerator.value = number.value_or(0);
    if (number && !holds(enumerator.type, *number)) enumerator.type = value->type;
  } else if (body.last) {
    enumerator.value = static_cast<u128>(body.last->value) + 1;
    enumerator.type = body.last->type;
    if (!enumeration.has_fixed_type && !holds(enumerator.type, enumerator.value)) {
      if (!s.language.c_at_least(2023)) s.report(loc, Diag::EnumeratorOverflow, name, enumerator.type);
      enumerator.type = type_holding(s, sizeof(i64), 0, enumerator.value, enumerator.type->is_signed);
    }
  }
  if (enumeration.has_fixed_type) {
    const bool fits = enumeration.underlying->is_bool() ? static_cast<u128>(enumerator.value) <= 1
                                                        : holds(enumeration.underlying, enumerator.value);
    if (!fits) s.report(loc, Diag::EnumeratorOverflow, name, enumeration.underlying);
    enumerator.type = enumeration.type;
  }
  apply_attributes(s, enumerator, attributes);
  (body.last ? body.last->next : enumeration.first) = &enumerator;
  body.last = &enumerator;
  const Binding* earlier = find_in_scope(*s.scope, name, false);
  if (earlier && !earlier->is_hidden && !earlier->decl->is_invalid) report_redeclaration(s, *earlier->decl, loc);
  bind(s, *s.scope, enumerator);
}

void complete_enum(Sema& s, EnumBody& body, const Attributes& attributes) {
  Enum& enumeration = body.enumeration;
  apply_attributes(s, enumeration, attributes);
  enumeration.is_being_defined = false;
  if (enumeration.has_fixed_type) return;
  i128 lowest = 0, highest = 0;
  for (const Enumerator* enumerator = enumeration.first; enumerator; enumerator = enumerator->next) {
    lowest = std::min(lowest, enumerator->value);
    highest = std::max(highest, enumerator->value);
  }
  const bool is_short = enumeration.has(Attr::Packed) || s.options.short_enums;
  QualType type = type_holding(s, is_short ? 1 : sizeof(i32), lowest, highest, lowest < 0);
  if (attributes.mode) type = apply_type_attributes(s, type, attributes);
  set_underlying_type(s, enumeration, type->is_integer() ? type : s.types.int_type());
  for (Enumerator* enumerator = enumeration.first; enumerator; enumerator = enumerator->next) {
    enumerator->type = holds(s.types.int_type(), enumerator->value) ? s.types.int_type() : enumeration.type;
  }
}

}  // namespace quern
