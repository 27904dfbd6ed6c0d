// Which instruction does a scalar operation, where the baseline and the optimizing compiler choose alike.
#pragma once

#include "codegen/x86_64/machine.h"

namespace quern::codegen::x86_64 {

// For Popcount, Ctz and Clz. A processor without tzcnt runs it as bsf, which gives the same count. Bsr gives the
// position of the bit instead, which an Xor with the highest position turns into the count.
constexpr Mnemonic bit_count_mnemonic(ir::Op op, u64 target_features) {
  using enum Mnemonic;
  return op == ir::Op::Popcount ? Popcnt : op == ir::Op::Ctz ? Tzcnt : target_features & ir::kLzcnt ? Lzcnt : Bsr;
}

// For the overflow tests but UMulOverflow: the arithmetic, and how to read its flags.
constexpr Mnemonic overflow_mnemonic(ir::Op op) {
  using enum Mnemonic;
  return op == ir::Op::SMulOverflow ? Imul : op == ir::Op::SAddOverflow || op == ir::Op::UAddOverflow ? Add : Sub;
}
constexpr Condition overflow_condition(ir::Op op) {
  return op == ir::Op::UAddOverflow || op == ir::Op::USubOverflow ? Condition::B : Condition::O;
}

// For comparing F32 or F64.
constexpr Mnemonic float_compare_mnemonic(ir::Type type, ir::Cond cond) {
  using enum Mnemonic;
  if (signals_on_nan(cond)) return type == ir::Type::F32 ? Comiss : Comisd;
  return type == ir::Type::F32 ? Ucomiss : Ucomisd;
}

// From F32 or F64 to the other, to a signed integer, or from one.
struct ScalarConversion {
  Mnemonic mnemonic;
  Size size;
};
constexpr ScalarConversion scalar_conversion(ir::Type to, ir::Type from) {
  using enum Mnemonic;
  if (is_word(to)) return {from == ir::Type::F32 ? Cvttss2si : Cvttsd2si, exact_size(to)};
  if (is_word(from)) return {to == ir::Type::F32 ? Cvtsi2ss : Cvtsi2sd, exact_size(from)};
  return {to == ir::Type::F32 ? Cvtsd2ss : Cvtss2sd, Size::None};
}

}  // namespace quern::codegen::x86_64
