// Operators and conversions on real and complex numbers.
#include "ast/builtins.h"
#include "lower/typed_builder.h"

namespace quern::lower {
namespace {

struct Operations {
  Op on_signed;
  Op on_unsigned;
  Op on_floating;
};

// From Operator::Mul to Operator::BitOr.
constexpr Operations kOperations[] = {
    {Op::Mul, Op::Mul, Op::FMul},  {Op::SDiv, Op::UDiv, Op::FDiv}, {Op::SRem, Op::URem, Op::Nop},
    {Op::Add, Op::Add, Op::FAdd},  {Op::Sub, Op::Sub, Op::FSub},   {Op::Shl, Op::Shl, Op::Nop},
    {Op::AShr, Op::LShr, Op::Nop}, {Op::And, Op::And, Op::Nop},    {Op::Xor, Op::Xor, Op::Nop},
    {Op::Or, Op::Or, Op::Nop},
};

struct Conditions {
  Cond on_signed;
  Cond on_unsigned;
  Cond on_floating;
};

// From Operator::Less to Operator::NotEqual.
constexpr Conditions kConditions[] = {
    {Cond::SLt, Cond::ULt, Cond::FLt}, {Cond::SGt, Cond::UGt, Cond::FGt}, {Cond::SLe, Cond::ULe, Cond::FLe},
    {Cond::SGe, Cond::UGe, Cond::FGe}, {Cond::Eq, Cond::Eq, Cond::FEq},   {Cond::Ne, Cond::Ne, Cond::FNe},
};

template <class Row>
auto choose(const Row* table, Operator first, Operator op, const Type& type) {
  const Row& row = table[static_cast<u8>(op) - static_cast<u8>(first)];
  return type.is_floating() ? row.on_floating : type.is_signed ? row.on_signed : row.on_unsigned;
}

// Whether the signed sum, difference or product of two constants does not fit in their type.
bool overflows(const ir::Function& function, Op op, Value left, Value right) {
  const IrType type = function.type_of(left);
  if (!ir::is_word(type)) return false;
  const i128 a = function.integer_value(left), b = function.integer_value(right);
  const i128 exact = op == Op::Add ? a + b : op == Op::Sub ? a - b : a * b;
  return exact != sign_extend64(static_cast<u64>(exact), ir::bits_of(type));
}

}  // namespace

RValue TypedBuilder::arithmetic(Operator op, QualType type, RValue left, RValue right, QualType right_type) {
  if (type->is_real()) [[likely]] {
    return real_arithmetic(op, *type.type(), left.first, right.first);
  }
  if (type->is_complex()) return complex_arithmetic(op, type.pointee(), left, right);
  return vector_arithmetic(op, type, left, right, right_type);
}

// The operands are of `type`, or are IR vectors of it.
Value TypedBuilder::real_arithmetic(Operator op, const Type& type, Value left, Value right) {
  const Op operation = choose(kOperations, Operator::Mul, op, type);
  if (op == Operator::Shl || op == Operator::Shr) {
    if (b_.type_of(right) == IrType::I128) right = b_.resize(IrType::I32, right, false);
    const bool is_checked = unit_.options.checks_shifts && op == Operator::Shl && type.is_signed && !is_optimizing_ &&
                            ir::is_integer(b_.type_of(left)) && !unit_.language.cxx_at_least(2020);
    return b_.binary(operation, left, right, is_checked ? signed_flags_ : 0);
  }
  const bool cannot_wrap = type.is_signed && operation >= Op::Add && operation <= Op::Mul && type.size >= 4;
  const u8 flags = cannot_wrap ? signed_flags_ : 0;
  // Folding would hide an overflow from the interpreter.
  if (flags && right.is_constant() && left.is_constant() && overflows(b_.function(), operation, left, right))
    return b_.emit(operation, b_.type_of(left), left, right, {}, 0, 0, flags);
  return b_.binary(operation, left, right, flags);
}

Value TypedBuilder::real_compare(Operator op, const Type& type, Value left, Value right, IrType result) {
  return b_.compare(choose(kConditions, Operator::Less, op, type), left, right, result);
}

Value TypedBuilder::real_unary(Operator op, const Type& type, Value operand) {
  if (op == Operator::BitNot) return b_.unary(Op::Not, operand);
  if (!type.is_floating()) return b_.unary(Op::Neg, operand, type.is_signed && type.size >= 4 ? signed_flags_ : 0);
  return b_.unary(Op::FNeg, operand);
}

RValue TypedBuilder::compare(Operator op, QualType type, RValue left, RValue right, QualType result_type) {
  if (type->is_vector()) return vector_compare(op, type, left, right, result_type);
  const IrType result = scalar_type(result_type);
  if (!left.second) return real_compare(op, *type.type(), left.first, right.first, result);
  if (type->is_member_pointer()) {
    const Cond cond = op == Operator::Equal ? Cond::Ne : Cond::Eq;
    return b_.compare(cond, member_pointers_equal(left, right), int32(0), result);
  }
  const Type& part = *type.pointee().type();
  const Value real_parts = real_compare(op, part, left.first, right.first, result);
  const Value imaginary_parts = real_compare(op, part, left.second, right.second, result);
  return b_.binary(op == Operator::Equal ? Op::And : Op::Or, real_parts, imaginary_parts);
}

// 1 or 0: whether the value is not zero (Cond::Ne) or is (Cond::Eq).
Value TypedBuilder::truth(RValue value, QualType type, IrType result, Cond cond) {
  const Operator op = cond == Cond::Ne ? Operator::NotEqual : Operator::Equal;
  if (type->is_complex()) {
    const Value real_part = truth(value.first, type.pointee(), result, cond);
    return b_.binary(cond == Cond::Ne ? Op::Or : Op::And, real_part, truth(value.second, type.pointee(), result, cond));
  }
  // The first virtual function has the offset zero.
  if (value.second && has_arm_cxx_abi(b_.module()))
    value.first = b_.binary(Op::Or, value.first, b_.binary(Op::And, value.second, word(1)));
  if (type->is_bool() && cond == Cond::Ne) return b_.resize(result, value.first, false);
  return real_compare(op, *type.type(), value.first, zero_value(type).first, result);
}

// Between arithmetic types, or between vectors.
RValue TypedBuilder::convert(RValue value, QualType from, QualType to) {
  if (from.type() == to.type()) return value;
  if (to->is_bool()) return truth(value, from, IrType::I8);
  if (to->is_vector()) return vector_convert(value, from, to);
  const QualType source = from->is_complex() ? from.pointee() : from;
  if (!to->is_complex()) return convert_real(value.first, source, to);
  const Value real_part = convert_real(value.first, source, to.pointee());
  return {real_part, value.second ? convert_real(value.second, source, to.pointee()) : b_.zero(part_type(to))};
}

Value TypedBuilder::convert_real(Value value, QualType from, QualType to) {
  const IrType type = scalar_type(to);
  if (!from->is_floating() && !to->is_floating()) return b_.resize(type, value, from->is_signed);
  const bool rounds_later = unit_.options.rounding_math && to->is_floating();
  if (value.is_constant() && !rounds_later) return convert_constant(b_.function().constant_bits(value), from, to);
  if (!to->is_floating()) return b_.convert(to->is_signed ? Op::FToSI : Op::FToUI, type, value);
  return b_.convert(from->is_floating() ? Op::FConvert : from->is_signed ? Op::SIToF : Op::UIToF, type, value);
}

// The builder folds only integers. Here at least one of the types is floating.
Value TypedBuilder::convert_constant(u128 bits, QualType from, QualType to) {
  const TypeTable& types = unit_.type_table();
  const auto format_of = [](QualType type) {
    return IntegerFormat{static_cast<unsigned>(type->size * 8), type->is_signed};
  };
  const Real number = from->is_floating()
                          ? Real::from_bits(types.float_format(from), bits)
                          : Real::from_integer(types.float_format(to), format_of(from).wrap(bits), from->is_signed);
  return to->is_floating() ? real(scalar_type(to), number)
                           : constant(scalar_type(to), number.to_integer(format_of(to)).value);
}

RValue TypedBuilder::bit_cast(RValue value, QualType from, QualType to) {
  const IrType source = scalar_type(from), target = scalar_type(to);
  const auto has_bits = [](IrType type) { return type != IrType::Void && type != IrType::F80; };
  if (has_bits(source) && has_bits(target)) return b_.convert(Op::Bitcast, target, value.first);
  Place bytes = temporary(size_of(to), std::max(align_of(from), align_of(to)));
  bytes.flags = Place::kAliasesAll;
  store(value, bytes, from);
  return load(bytes, to);
}

// An operand with no second half is real. It takes no part in the imaginary terms, so that it keeps infinities and
// signed zeros (C11 G.5).
RValue TypedBuilder::complex_arithmetic(Operator op, QualType part, RValue left, RValue right) {
  const auto apply = [&](Operator step, Value a, Value b) { return real_arithmetic(step, *part.type(), a, b); };
  const auto [a, b] = std::pair(left.first, left.second);
  const auto [c, d] = std::pair(right.first, right.second);
  if (op == Operator::Add || op == Operator::Sub) {
    const Value real_part = apply(op, a, c);
    if (b && d) return {real_part, apply(op, b, d)};
    return {real_part, b ? b : op == Operator::Add ? d : real_unary(Operator::Negate, *part.type(), d)};
  }
  if (!d || (!b && op == Operator::Mul)) {
    const Value real_part = apply(op, a, c);
    return {real_part, d ? apply(op, a, d) : apply(op, b, c)};
  }
  if (!b) left.second = b_.zero(scalar_type(part));
  if (part->is_floating()) return complex_call(op, part, left, right);
  const auto combine = [&](Value w, Value x, Operator sign, Value y, Value z) {
    const Value product = apply(Operator::Mul, w, x);
    return apply(sign, product, apply(Operator::Mul, y, z));
  };
  if (op == Operator::Mul) {
    const Value real_part = combine(a, c, Operator::Sub, b, d);
    return {real_part, combine(a, d, Operator::Add, b, c)};
  }
  const Value norm = combine(c, c, Operator::Add, d, d);
  const Value real_part = apply(op, combine(a, c, Operator::Add, left.second, d), norm);
  return {real_part, apply(op, combine(left.second, c, Operator::Sub, a, d), norm)};
}

// libgcc multiplies and divides with the care for infinities and overflow that Annex G asks for.
RValue TypedBuilder::complex_call(Operator op, QualType part, RValue left, RValue right) {
  constexpr std::string_view kNames[][2] = {{"__mulhc3", "__divhc3"},
                                            {"__mulsc3", "__divsc3"},
                                            {"__muldc3", "__divdc3"},
                                            {"__mulxc3", "__divxc3"},
                                            {"__multc3", "__divtc3"}};
  const IrType type = scalar_type(part);
  const std::string_view name = kNames[static_cast<u8>(type) - static_cast<u8>(IrType::F16)][op == Operator::Div];
  const QualType result = unit_.type_table().complex_of(part.unqualified());
  const ir::AbiType scalar = ir::AbiType::scalar(type);
  const ir::AbiType params[] = {scalar, scalar, scalar, scalar};
  const u32 first = arguments_.size();
  for (const Value argument : {left.first, left.second, right.first, right.second}) arguments_.push_back(argument);
  return finish_call(b_.module().intern_signature(types_.result_abi(result), params), unit_.library_function(name),
                     first, result, ir::kNoUnwind, nullptr);
}

Value TypedBuilder::count_bits(Builtin builtin, Value operand) {
  const IrType type = b_.type_of(operand);
  const Value one = b_.integer(type, 1);
  switch (builtin) {
  case Builtin::Clz: return b_.unary(Op::Clz, operand);
  case Builtin::Ctz: return b_.unary(Op::Ctz, operand);
  case Builtin::Popcount: return b_.unary(Op::Popcount, operand);
  case Builtin::Parity: return b_.binary(Op::And, b_.unary(Op::Popcount, operand), one);
  case Builtin::Ffs: return b_.select(operand, b_.binary(Op::Add, b_.unary(Op::Ctz, operand), one), b_.zero(type));
  default: {
    const Value positive = b_.binary(Op::Xor, operand, b_.binary(Op::AShr, operand, int32(ir::bits_of(type) - 1)));
    return b_.unary(Op::Clz, b_.binary(Op::Or, b_.binary(Op::Shl, positive, int32(1)), one));
  }
  }
}

// An I32 that is 1 if the integer is negative, and its magnitude as an unsigned I128.
RValue TypedBuilder::sign_and_magnitude(Value value, QualType type) {
  const Value wide = b_.resize(IrType::I128, value, type->is_signed);
  if (!type->is_signed) return {int32(0), wide};
  const Value is_negative = b_.compare(Cond::SLt, value, b_.zero(b_.type_of(value)));
  return {is_negative, b_.select(is_negative, b_.unary(Op::Neg, wide), wide)};
}

// Whether the exact result lies outside `type`, for operands of any integer types, as signs and magnitudes.
Value TypedBuilder::exceeds(Operator op, RValue left, RValue right, QualType type) {
  const Value a = left.second, b = right.second;
  Value is_negative, magnitude, is_too_wide;
  if (op == Operator::Mul) {
    is_negative = b_.binary(Op::Xor, left.first, right.first);
    magnitude = b_.binary(Op::Mul, a, b);
    is_too_wide = b_.emit(Op::UMulOverflow, IrType::I32, a, b);
  } else {
    const Value right_negative = op == Operator::Sub ? b_.binary(Op::Xor, right.first, int32(1)) : right.first;
    const Value signs_agree = b_.compare(Cond::Eq, left.first, right_negative);
    const Value right_is_larger = b_.compare(Cond::ULt, a, b);
    const Value sum = b_.binary(Op::Add, a, b), difference = b_.binary(Op::Sub, a, b);
    const Value distance = b_.select(right_is_larger, b_.unary(Op::Neg, difference), difference);
    is_negative = b_.select(right_is_larger, right_negative, left.first);
    magnitude = b_.select(signs_agree, sum, distance);
    is_too_wide = b_.binary(Op::And, signs_agree, b_.compare(Cond::ULt, sum, a));
  }
  const IntegerFormat format{static_cast<unsigned>(type->size * 8), type->is_signed};
  const Value limit = b_.select(is_negative, b_.constant(IrType::I128, format.magnitude(format.min())),
                                b_.constant(IrType::I128, format.max()));
  return b_.binary(Op::Or, is_too_wide, b_.compare(Cond::UGt, magnitude, limit));
}

Value TypedBuilder::sign_bit(Value value) {
  const IrType type = b_.type_of(value);
  Value top;
  if (type == IrType::F32 || type == IrType::F64) {
    top = b_.convert(Op::Bitcast, ir::integer_type(ir::size_of(type)), value);
  } else {
    constexpr i64 kX87Bytes = 10;
    top = b_.load(IrType::I8, spill(value), (type == IrType::F80 ? kX87Bytes : ir::size_of(type)) - 1);
  }
  return b_.compare(Cond::SLt, top, b_.zero(b_.type_of(top)));
}

Value TypedBuilder::copy_sign(Value magnitude, Value sign) {
  const IrType type = b_.type_of(magnitude);
  const Value positive = b_.unary(Op::FAbs, magnitude);
  if (type != IrType::F32 && type != IrType::F64) {
    const Value is_negative = sign_bit(sign);
    return b_.select(is_negative, b_.unary(Op::FNeg, positive), positive);
  }
  const IrType bits = ir::integer_type(ir::size_of(type));
  const Value mask = b_.integer(bits, u64{1} << (ir::bits_of(bits) - 1));
  const Value sign_only = b_.binary(Op::And, b_.convert(Op::Bitcast, bits, sign), mask);
  return b_.convert(Op::Bitcast, type, b_.binary(Op::Or, b_.convert(Op::Bitcast, bits, positive), sign_only));
}

}  // namespace quern::lower
