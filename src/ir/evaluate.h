// The meaning of the pure operations on values of any type, for the optimizer's constants and for the interpreter.
#pragma once

#include "base/real.h"
#include "ir/inst.h"

namespace quern::ir {

// A value as it lies in memory, or nothing.
using Bits = std::optional<u128>;

// Computes one lane of an operation on floating values. The types are the lanes' of the result and the first operand.
using RealArithmetic = Bits (*)(const Inst& inst, Type result, Type type, u128 a, u128 b);

// `types` are those of the first two operands. Gives nothing for a division that would trap, for Select, and for what
// is not arithmetic.
Bits evaluate_bits(const Inst& inst, std::array<Type, 2> types, const std::array<u128, 3>& operands,
                   RealArithmetic real_arithmetic);

// Whether a comparison holds when its operands are in this order.
bool holds(Cond cond, RealOrder order);

inline u128 lane_of(u128 bits, Type type, u32 lane) {
  const u32 width = bits_of(lane_type(type));
  return quern::zero_extend(bits >> (lane * width), width);
}

inline FloatFormat format_of(Type type) {
  return static_cast<FloatFormat>(static_cast<u8>(type) - static_cast<u8>(Type::F16));
}

}  // namespace quern::ir
