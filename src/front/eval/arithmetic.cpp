// Operators and conversions on single numbers and addresses.
#include "front/eval/interpreter.h"

namespace quern::eval {
namespace {

bool holds(Operator op, RealOrder order) {
  switch (op) {
  case Operator::Less: return order == RealOrder::Less;
  case Operator::Greater: return order == RealOrder::Greater;
  case Operator::LessEqual: return order == RealOrder::Less || order == RealOrder::Equal;
  case Operator::GreaterEqual: return order == RealOrder::Greater || order == RealOrder::Equal;
  case Operator::Equal: return order == RealOrder::Equal;
  default: return order != RealOrder::Equal;
  }
}

bool is_symbol(const Object* object, Relocation::Kind kind) {
  return object && object->kind == Object::Kind::External && object->symbol.kind == kind;
}

// A weak symbol may turn out to be null, and an alias the same as another.
bool has_uncertain_address(const Object* object) {
  const Decl* decl = nullptr;
  if (is_symbol(object, Relocation::Kind::Variable)) decl = object->symbol.variable;
  if (is_symbol(object, Relocation::Kind::Function)) decl = object->symbol.function;
  return decl && (decl->has(Attr::Weak) || decl->has(Attr::WeakRef));
}

}  // namespace

bool Interpreter::truth(Value value, QualType type, SourceLoc loc, bool& result) {
  if (value.object) {
    result = true;
    return addresses_differ(value, {}) || fail(loc, Diag::EvalAddressComparison);
  }
  result = type->is_floating()         ? !real_of(value, type).is_zero()
           : type->is_member_pointer() ? value.bits != kNullDataMember
                                       : value.bits != 0;
  return true;
}

bool Interpreter::check_overflow(IntegerResult result, QualType type, SourceLoc loc, Value& value) {
  value = {result.value};
  if (!result.overflow || !type->is_signed) return true;
  return !rules_.is_strict || fail(loc, Diag::EvalOverflow);
}

bool Interpreter::arithmetic(Operator op, QualType type, SourceLoc loc, Value& left, Value right) {
  if (left.object || right.object) return address_arithmetic(op, loc, left, right);
  if (type->is_floating()) return real_arithmetic(op, type, loc, left, right);
  const IntegerFormat format = integer_format(type);
  const u128 a = left.bits;
  const u128 b = right.bits;
  switch (op) {
  case Operator::Add: return check_overflow(format.add(a, b), type, loc, left);
  case Operator::Sub: return check_overflow(format.subtract(a, b), type, loc, left);
  case Operator::Mul: return check_overflow(format.multiply(a, b), type, loc, left);
  case Operator::Div:
  case Operator::Rem:
    if (b == 0) return fail(loc, Diag::EvalDivisionByZero);
    return check_overflow(op == Operator::Div ? format.divide(a, b) : format.remainder(a, b), type, loc, left);
  case Operator::BitAnd: left.bits = a & b; return true;
  case Operator::BitOr: left.bits = a | b; return true;
  case Operator::BitXor: left.bits = a ^ b; return true;
  default: return shift(op, type, loc, left, right);
  }
}

bool Interpreter::shift(Operator op, QualType type, SourceLoc loc, Value& left, Value count) {
  const IntegerFormat format = integer_format(type);
  // gcc's C folds a count that is too large, with a warning, but not a negative one.
  const bool is_tolerated = language_.is_c() && rules_.is_required && static_cast<i128>(count.bits) >= 0;
  if (count.bits >= format.width && !is_tolerated) return fail(loc, Diag::EvalShiftCount);
  const auto places = static_cast<unsigned>(std::min<u128>(count.bits, format.width));
  if (op == Operator::Shr) {
    left.bits = format.shift_right(left.bits, places);
    return true;
  }
  // Before C++20, a signed shift may reach the sign bit but not pass it.
  if (rules_.is_strict && format.is_signed && language_.year < 2020 &&
      (format.is_negative(left.bits) || IntegerFormat{format.width, false}.shift_left(left.bits, places).overflow)) {
    return fail(loc, Diag::EvalOverflow);
  }
  left.bits = format.shift_left(left.bits, places).value;
  return true;
}

bool Interpreter::real_arithmetic(Operator op, QualType type, SourceLoc loc, Value& left, Value right) {
  const Real a = real_of(left, type);
  const Real b = real_of(right, type);
  const Real result = op == Operator::Add ? a + b : op == Operator::Sub ? a - b : op == Operator::Mul ? a * b : a / b;
  left.bits = result.bits();
  if (!rules_.is_strict || result.is_finite()) return true;
  if (op == Operator::Div && b.is_zero()) return fail(loc, Diag::EvalDivisionByZero);
  const bool is_inherited = result.is_nan() ? a.is_nan() || b.is_nan() : a.is_infinite() || b.is_infinite();
  return is_inherited || fail(loc, Diag::EvalOverflow);
}

// On addresses that have been cast to integers.
bool Interpreter::address_arithmetic(Operator op, SourceLoc loc, Value& left, Value right) {
  if (op == Operator::Add && !(left.object && right.object)) {
    left = {left.offset() + right.offset(), left.object | right.object};
    return true;
  }
  if (op != Operator::Sub) {
    const bool is_identity =
        op != Operator::BitAnd && op != Operator::Rem && right == Value{op == Operator::Mul || op == Operator::Div};
    return is_identity || fail(loc, Diag::EvalAddressAsNumber);
  }
  if (right.object) return subtract_pointers(types_.pointer_to(types_.char_type()), loc, left, right);
  left = left.at(-right.offset());
  return true;
}

bool Interpreter::unary(Operator op, QualType type, SourceLoc loc, Value& value) {
  if (op == Operator::Plus) return true;
  if (value.object) return fail(loc, Diag::EvalAddressAsNumber);
  if (op == Operator::BitNot) {
    value.bits = integer_format(type).complement(value.bits);
  } else if (type->is_floating()) {
    value.bits = (-real_of(value, type)).bits();
  } else {
    return check_overflow(integer_format(type).negate(value.bits), type, loc, value);
  }
  return true;
}

// Whether addresses in different objects are certainly unequal.
bool Interpreter::addresses_differ(Value left, Value right) const {
  const Object* a = object_of(left);
  const Object* b = object_of(right);
  if (has_uncertain_address(a) || has_uncertain_address(b)) return false;
  if (is_symbol(a, Relocation::Kind::LabelDifference) || is_symbol(b, Relocation::Kind::LabelDifference)) return false;
  if (!left.object || !right.object) return (left.object ? right : left).bits == 0;
  if (!a || !b) return true;
  if (is_symbol(a, Relocation::Kind::String) && is_symbol(b, Relocation::Kind::String)) {
    // Strings with the same ending may share storage.
    const auto tail = [](const Object& string, Value address) {
      const std::string_view bytes = string.constant->bytes;
      const std::string_view rest = bytes.substr(std::min(address.offset(), bytes.size()));
      return rest.substr(0, rest.find_last_not_of('\0') + 1);
    };
    return tail(*a, left) != tail(*b, right);
  }
  // One object may start where another ends.
  return !(left.offset() == a->size && right.offset() == 0) && !(right.offset() == b->size && left.offset() == 0);
}

bool Interpreter::compare(Operator op, QualType type, SourceLoc loc, Value left, Value right, bool& result) {
  RealOrder order = RealOrder::Unordered;
  if (left.object != right.object) {
    const bool is_equality = op == Operator::Equal || op == Operator::NotEqual;
    if (!is_equality || !addresses_differ(left, right)) return fail(loc, Diag::EvalAddressComparison);
  } else if (type->is_floating()) {
    order = real_of(left, type).compare(real_of(right, type));
  } else if (left.bits == right.bits) {
    order = RealOrder::Equal;
  } else {
    const bool is_less = left.object ? static_cast<i64>(left.offset()) < static_cast<i64>(right.offset())
                                     : IntegerFormat{128, type->is_signed}.less(left.bits, right.bits);
    order = is_less ? RealOrder::Less : RealOrder::Greater;
  }
  result = holds(op, order);
  return true;
}

bool Interpreter::offset_pointer(Operator op, QualType type, SourceLoc loc, Value& pointer, Value count) {
  if (is_variable_length(type.pointee())) return fail(loc, Diag::EvalVariableLength);
  const u64 stride = size_of(type.pointee());
  if (count.object) {
    return stride == 1 ? address_arithmetic(op, loc, pointer, count) : fail(loc, Diag::EvalAddressAsNumber);
  }
  const u64 delta = count.offset() * stride;
  pointer = pointer.at(op == Operator::Sub ? -delta : delta);
  if (!rules_.is_strict || count.bits == 0) return true;
  if (!check_live(pointer, loc)) return false;
  const u128 distance = IntegerFormat{128, true}.magnitude(count.bits);
  const u64 size = object_of(pointer)->size;
  return (distance <= size / std::max<u64>(stride, 1) && pointer.offset() <= size) || fail(loc, Diag::EvalOutOfBounds);
}

bool Interpreter::subtract_pointers(QualType type, SourceLoc loc, Value& left, Value right) {
  if (is_variable_length(type.pointee())) return fail(loc, Diag::EvalVariableLength);
  const auto stride = static_cast<i64>(size_of(type.pointee()));
  const auto bytes = static_cast<i64>(left.offset() - right.offset());
  if (stride == 0) return fail(loc, Diag::EvalDivisionByZero);
  if (left.object == right.object) {
    left = {static_cast<u128>(i128{bytes / stride})};
    return true;
  }
  const Object* a = object_of(left);
  const Object* b = object_of(right);
  if (stride != 1 || !is_symbol(a, Relocation::Kind::Label) || !is_symbol(b, Relocation::Kind::Label)) {
    return fail(loc, Diag::EvalAddressComparison);
  }
  left = memory_
             .address_of(
                 {.kind = Relocation::Kind::LabelDifference, .label = a->symbol.label, .subtracted = b->symbol.label})
             .at(bytes);
  return true;
}

bool Interpreter::convert_number(QualType from, QualType to, SourceLoc loc, Value& value) {
  if (from.type() == to.type()) return true;
  if (to->is_bool()) {
    bool result = false;
    if (!truth(value, from, loc, result)) return false;
    value = {result};
  } else if (value.object) {
    const bool may_narrow = is_symbol(object_of(value), Relocation::Kind::LabelDifference);
    if (!to->is_integer() || (may_narrow ? to->size > kPointerSize : to->size != kPointerSize)) {
      return fail(loc, Diag::EvalAddressAsNumber);
    }
  } else if (to->is_floating()) {
    const FloatFormat format = types_.float_format(to);
    const Real result = from->is_floating() ? real_of(value, from).convert(format)
                                            : Real::from_integer(format, value.bits, from->is_signed);
    value.bits = result.bits();
  } else if (from->is_floating()) {
    const IntegerResult result = real_of(value, from).to_integer(integer_format(to));
    value.bits = result.value;
    if (result.overflow && rules_.is_strict) return fail(loc, Diag::EvalOverflow);
  } else {
    value.bits = integer_format(to).wrap(value.bits);
  }
  return true;
}

}  // namespace quern::eval
