// Legalizes conversions, and arithmetic on the two formats that the processor lacks: F16 and F128.
#include "codegen/legalizer.h"

namespace quern::codegen {

using namespace ir;

namespace {

// The member for `type` of the group of conversion functions that starts with the one for F16.
RuntimeFunction conversion(RuntimeFunction first, Type type) {
  return static_cast<RuntimeFunction>(static_cast<u8>(first) + static_cast<u8>(type) - static_cast<u8>(Type::F16));
}

}  // namespace

Value Legalizer::power_of_two(Type type, u32 exponent) {
  if (type == Type::F32) return builder_.constant(type, u128{127 + exponent} << 23);
  if (type == Type::F64) return builder_.constant(type, u128{1023 + exponent} << 52);
  return builder_.constant(type, u128{16383 + exponent} << 64 | u64{1} << 63);
}

Legalizer::Outcome Legalizer::convert_float(Type to, Value value) {
  using enum RuntimeFunction;
  const Type from = type_of(value);
  if (to == Type::F128) return call(conversion(F16ToF128, from), to, {value});
  if (from == Type::F128) return call(conversion(F128ToF16, to), to, {value});
  if (from == Type::F16) return builder_.convert(Op::FConvert, to, call(F16ToF32, Type::F32, {value}));
  if (to == Type::F16) return call(from == Type::F32 ? F32ToF16 : from == Type::F64 ? F64ToF16 : F80ToF16, to, {value});
  return {};
}

Legalizer::Outcome Legalizer::integer_to_float(Type to, Value value, bool is_signed) {
  const Type from = type_of(value);
  if (from == Type::I128 || to == Type::F128 || to == Type::F16) {
    const RuntimeFunction first = is_signed ? RuntimeFunction::SI128ToF16 : RuntimeFunction::UI128ToF16;
    return call(conversion(first, to), to, {builder_.resize(Type::I128, value, is_signed)});
  }
  if (is_signed && from >= Type::I32) return {};
  const auto convert = [&](Value word) { return builder_.convert(Op::SIToF, to, word); };
  if (from < Type::I64) return convert(builder_.resize(from == Type::I32 ? Type::I64 : Type::I32, value, is_signed));
  const Value is_large = compare(Cond::SLt, value, 0);
  if (to == Type::F80) {
    const Value wrapped = convert(value);
    return builder_.select(is_large, builder_.binary(Op::FAdd, wrapped, power_of_two(to, 64)), wrapped);
  }
  // The bit that halving drops is kept as a sticky bit, so that there is only one rounding.
  const Value sticky = binary(Op::And, value, 1);
  const Value halved = binary(Op::Or, binary(Op::LShr, value, 1), sticky);
  const Value converted = convert(builder_.select(is_large, halved, value));
  return builder_.select(is_large, builder_.binary(Op::FAdd, converted, converted), converted);
}

Legalizer::Outcome Legalizer::float_to_integer(Type to, Value value, bool is_signed) {
  const Type from = type_of(value);
  const auto narrow = [&](Value wide) { return builder_.resize(to, wide, false); };
  if (to == Type::I128 || from == Type::F128 || from == Type::F16) {
    const RuntimeFunction first = is_signed ? RuntimeFunction::F16ToSI128 : RuntimeFunction::F16ToUI128;
    return narrow(call(conversion(first, from), Type::I128, {value}));
  }
  if (is_signed && to >= Type::I32) return {};
  if (to < Type::I64) return narrow(builder_.convert(Op::FToSI, to == Type::I32 ? Type::I64 : Type::I32, value));
  const Value limit = power_of_two(from, 63);
  const Value is_large = compare(Cond::FGe, value, limit, Type::I64);
  const Value reduced = builder_.binary(Op::FSub, value, builder_.select(is_large, limit, builder_.zero(from)));
  const Value low_bits = builder_.convert(Op::FToSI, to, reduced);
  return binary(Op::Xor, low_bits, binary(Op::Shl, is_large, 63));
}

// Each of libgcc's comparisons gives a number whose sign is the answer, and the wrong sign for a NaN.
Value Legalizer::compare_quads(const Inst& inst) {
  using enum RuntimeFunction;
  struct Row {
    RuntimeFunction callee;
    Cond cond;
  };
  constexpr Row kRows[] = {{EqF128, Cond::Eq},  {LeF128, Cond::SLt}, {GeF128, Cond::SGt},
                           {LeF128, Cond::SLe}, {GeF128, Cond::SGe}, {UnorderedF128, Cond::Eq}};
  const u32 number = inst.detail - static_cast<u8>(Cond::FEq);
  const Row row = kRows[number / 2];
  const Value sign = call(row.callee, Type::I32, {inst.args[0], inst.args[1]});
  return compare(number % 2 == 0 ? row.cond : inverse(row.cond), sign, integer(Type::I32, 0), inst.type);
}

Legalizer::Outcome Legalizer::expand_float(const Inst& inst) {
  const auto [a, b, unused] = inst.args;
  if (inst.op == Op::FConvert) return is_supported(inst) ? Outcome() : convert_float(inst.type, a);
  if (type_of(a) == Type::F16) {
    const Value left = builder_.convert(Op::FConvert, Type::F32, a);
    const Value right = operand_count(inst.op) == 2 ? builder_.convert(Op::FConvert, Type::F32, b) : Value();
    if (inst.op == Op::FCmp) return redo(inst, inst.type, left, right);
    return builder_.convert(Op::FConvert, Type::F16, redo(inst, Type::F32, left, right));
  }
  if (type_of(a) != Type::F128) return {};
  switch (inst.op) {
  case Op::FAdd: return call(RuntimeFunction::AddF128, Type::F128, {a, b});
  case Op::FSub: return call(RuntimeFunction::SubF128, Type::F128, {a, b});
  case Op::FMul: return call(RuntimeFunction::MulF128, Type::F128, {a, b});
  case Op::FDiv: return call(RuntimeFunction::DivF128, Type::F128, {a, b});
  case Op::FCmp: return compare_quads(inst);
  default: return {};
  }
}

}  // namespace quern::codegen
