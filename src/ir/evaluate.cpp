#include "ir/evaluate.h"

namespace quern::ir {
namespace {

Bits evaluate_integer(const Inst& inst, Type type, u128 a, u128 b) {
  const u32 width = bits_of(type);
  const IntegerFormat as_signed{width, true};
  const IntegerFormat as_unsigned{width, false};
  const u128 signed_a = as_signed.wrap(a);
  const u128 signed_b = as_signed.wrap(b);
  const u32 count = static_cast<u32>(std::min<u128>(b, width));
  const auto unless_overflow = [](IntegerResult result) { return result.overflow ? Bits() : result.value; };
  using enum Op;
  switch (inst.op) {
  case Add: return a + b;
  case Sub: return a - b;
  case Mul: return a * b;
  case And: return a & b;
  case Or: return a | b;
  case Xor: return a ^ b;
  case Shl: return as_unsigned.shift_left(a, count).value;
  case LShr: return as_unsigned.shift_right(a, count);
  case AShr: return as_signed.shift_right(signed_a, count);
  case RotL: return as_unsigned.rotate_left(a, b % width);
  case RotR: return as_unsigned.rotate_left(a, width - b % width);
  case SDiv: return b ? unless_overflow(as_signed.divide(signed_a, signed_b)) : Bits();
  case SRem: return b ? unless_overflow(as_signed.remainder(signed_a, signed_b)) : Bits();
  case UDiv: return b ? as_unsigned.divide(a, b).value : Bits();
  case URem: return b ? as_unsigned.remainder(a, b).value : Bits();
  case SMulHigh: return signed_a * signed_b >> width;
  case UMulHigh: return a * b >> width;
  case Neg: return -a;
  case Not: return ~a;
  case Clz: return count_leading_zeros(a, width);
  case Ctz: return count_trailing_zeros(a, width);
  case Popcount: return count_ones(a, width);
  case ByteSwap: return swap_bytes(a, width);
  case SAddOverflow: return as_signed.add(signed_a, signed_b).overflow;
  case UAddOverflow: return as_unsigned.add(a, b).overflow;
  case SSubOverflow: return as_signed.subtract(signed_a, signed_b).overflow;
  case USubOverflow: return as_unsigned.subtract(a, b).overflow;
  case SMulOverflow: return as_signed.multiply(signed_a, signed_b).overflow;
  case UMulOverflow: return as_unsigned.multiply(a, b).overflow;
  case Trunc:
  case ZExt: return a;
  case SExt: return signed_a;
  case ICmp: {
    const bool less = is_signed(inst.cond()) ? as_signed.less(signed_a, signed_b) : a < b;
    return holds(inst.cond(), a == b ? RealOrder::Equal : less ? RealOrder::Less : RealOrder::Greater);
  }
  default: return std::nullopt;
  }
}

Bits evaluate_lane(const Inst& inst, std::array<Type, 2> types, const std::array<u128, 3>& bits, u32 lane,
                   RealArithmetic real_arithmetic) {
  const Type type = types[0];
  switch (inst.op) {
  case Op::Splat: return lane_of(bits[0], type, 0);
  case Op::ExtractLane: return lane_of(bits[0], type, inst.imm);
  case Op::InsertLane: return lane == static_cast<u32>(inst.imm) ? bits[1] : lane_of(bits[0], type, lane);
  case Op::Shuffle: {
    const u32 source = static_cast<u32>(lane_of(bits[2], Type::I8x16, lane));
    return lane_of(bits[source >= lane_count(type)], type, source % lane_count(type));
  }
  default: break;
  }
  const u128 a = lane_of(bits[0], type, lane);
  const u128 b = operand_count(inst.op) > 1 ? lane_of(bits[1], types[1], lane) : 0;
  const Bits result = is_float(lane_type(type)) || is_float(lane_type(inst.type))
                          ? real_arithmetic(inst, lane_type(inst.type), lane_type(type), a, b)
                          : evaluate_integer(inst, lane_type(type), a, b);
  return result && is_vector(type) && has_trait(inst.op, kHasCond) ? -*result : result;
}

}  // namespace

bool holds(Cond cond, RealOrder order) {
  // For each even condition, the orders that satisfy it: Less, Equal, Greater and Unordered, from bit 0 up.
  constexpr u8 kOrders[] = {0b0010, 0b0001, 0b0100, 0b0001, 0b0100, 0b0010, 0b0001, 0b0100, 0b0011, 0b0110, 0b0111};
  const u8 index = static_cast<u8>(cond);
  return (kOrders[index / 2] >> static_cast<u8>(order) & 1) != index % 2;
}

Bits evaluate_bits(const Inst& inst, std::array<Type, 2> types, const std::array<u128, 3>& operands,
                   RealArithmetic real_arithmetic) {
  if (inst.op == Op::Bitcast) return operands[0];
  u128 result = 0;
  const u32 width = bits_of(lane_type(inst.type));
  for (u32 lane = 0; lane < lane_count(inst.type); ++lane) {
    const Bits value = evaluate_lane(inst, types, operands, lane, real_arithmetic);
    if (!value) return {};
    result |= quern::zero_extend(*value, width) << (lane * width);
  }
  return result;
}

}  // namespace quern::ir
