// Enumerations: the values of enumerators, and the choice of an underlying type as gcc makes it.
#include "diag/front_diags.h"
#include "front/sema/attributes.h"
#include "front/sema/conversions.h"
#include "front/sema/cxx/declarations.h"
#include "front/sema/declarations.h"
#include "front/sema/expressions.h"
#include "front/sema/overload/initialization.h"
#include "front/sema/types.h"
#include "front/warn/extensions.h"
#include "front/warn/warnings.h"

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

// Gives it the type that it has until the closing brace.
void set_value(Sema& s, const EnumBody& body, Enumerator& enumerator, Expr* value) {
  const Enum& enumeration = body.enumeration;
  enumerator.type = s.types.int_type();
  if (value) {
    if (value->is_dependent()) value = s.error(value->loc, Diag::NotConstant, "the value of an enumerator");
    if (s.cxx)
      value = enumeration.has_fixed_type ? convert_constant(s, value, enumeration.underlying)
                                         : convert_to_integer(s, value);
    if (!s.cxx || value->type->is_enum()) value = promote(s, value);
    const std::optional<i128> number = require_integer_constant(s, value, "the value of an enumerator");
    enumerator.value = number.value_or(0);
    if (number) warn_about_constant(s, *value);
    if (number && !enumeration.has_fixed_type && !holds(enumerator.type, *number))
      note_feature(s, enumerator.loc, "an enumerator beyond the range of 'int'", 2023);
    if (number && (s.cxx || !holds(enumerator.type, *number))) enumerator.type = value->type;
  } else if (body.last) {
    enumerator.value = static_cast<u128>(body.last->value) + 1;
    enumerator.type = promoted_type(s, body.last->type);
    if (!enumeration.has_fixed_type && !holds(enumerator.type, enumerator.value)) {
      if (!s.cxx && !s.language.c_at_least(2023))
        s.report(enumerator.loc, Diag::EnumeratorOverflow, enumerator.name, enumerator.type);
      enumerator.type = type_holding(s, sizeof(i64), 0, enumerator.value, enumerator.type->is_signed);
    }
  }
  if (!enumeration.has_fixed_type) return;
  const QualType underlying = enumeration.underlying;
  const bool fits =
      underlying->is_bool() ? static_cast<u128>(enumerator.value) <= 1 : holds(underlying, enumerator.value);
  if (!fits) s.report(enumerator.loc, Diag::EnumeratorOverflow, enumerator.name, underlying);
  enumerator.type = s.cxx ? underlying : enumeration.type;
}

void choose_underlying_type(Sema& s, Enum& enumeration, const Attributes& attributes) {
  i128 lowest = 0, highest = 0;
  for (const Enumerator* enumerator = enumeration.first; enumerator; enumerator = enumerator->next) {
    lowest = std::min(lowest, enumerator->value);
    highest = std::max(highest, enumerator->value);
  }
  const bool is_short = enumeration.has(Attr::Packed) || s.options.short_enums;
  QualType type = type_holding(s, is_short ? 1 : sizeof(i32), lowest, highest, lowest < 0);
  if (attributes.mode) type = apply_type_attributes(s, type, attributes);
  set_underlying_type(s, enumeration, type->is_integer() ? type : s.types.int_type());
  // C++ promotes to the first type that holds every value.
  const QualType signed_type = s.types.integer_of_size(enumeration.promoted->size, true);
  if (s.cxx && holds(signed_type, lowest) && holds(signed_type, highest)) enumeration.promoted = signed_type;
}

}  // namespace

void fix_underlying_type(Sema& s, Enum& enumeration, QualType type, SourceLoc loc) {
  type = type.unqualified();
  if (enumeration.is_templated) {
    enumeration.underlying = type;
    enumeration.has_fixed_type = true;
    return;
  }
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
  enumerator.access = enumeration.access;
  enumerator.is_templated = enumeration.is_templated;
  if (enumeration.is_templated) {
    enumerator.type = enumeration.type;
    enumerator.dependent_value = value;
  } else {
    set_value(s, body, enumerator, value);
  }
  apply_attributes(s, enumerator, attributes);
  (body.last ? body.last->next : enumeration.first) = &enumerator;
  body.last = &enumerator;
  if (s.cxx) return bind_enumerator(s, enumeration, enumerator);
  const Binding* earlier = find_in_scope(*s.scope, name, false);
  // C23 allows a whole enumeration again, which check_repeated_tag compares with the first.
  const bool repeats = earlier && earlier->decl->is<Enumerator>() && earlier->decl->parent != &enumeration &&
                       enumeration.name && earlier->decl->parent->name == enumeration.name;
  if (earlier && !earlier->is_hidden && !earlier->decl->is_invalid && !repeats)
    report_redeclaration(s, *earlier->decl, loc);
  bind(s, *s.scope, enumerator);
}

void complete_enum(Sema& s, EnumBody& body, const Attributes& attributes) {
  Enum& enumeration = body.enumeration;
  apply_attributes(s, enumeration, attributes);
  enumeration.is_being_defined = false;
  enumeration.is_complete |= enumeration.is_templated;
  if (enumeration.is_templated) return;
  if (!enumeration.has_fixed_type) choose_underlying_type(s, enumeration, attributes);
  // Before C23 each enumerator that fits is an int; from then on they all are, or none.
  bool may_be_int = !s.cxx && !enumeration.has_fixed_type;
  for (const Enumerator* enumerator = enumeration.first; enumerator && s.language.c_at_least(2023);
       enumerator = enumerator->next) {
    may_be_int &= holds(s.types.int_type(), enumerator->value);
  }
  for (Enumerator* enumerator = enumeration.first; enumerator; enumerator = enumerator->next) {
    const bool is_int = may_be_int && holds(s.types.int_type(), enumerator->value);
    enumerator->type = is_int ? s.types.int_type() : enumeration.type;
  }
}

}  // namespace quern
