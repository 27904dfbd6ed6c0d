// Which bits of a result are uninitialized, given those of the operands. A rule may call a bit initialized that is
// not, but never the reverse for the idioms of correct programs: masking, merging and testing known bits.
#pragma once

#include "ir/inst.h"

namespace quern::run::interpreter {

// `Word` is u64 or u128. `op` is bitwise or Add, Sub or Mul.
template <class Word>
[[gnu::always_inline]] constexpr Word undefined_bits(ir::Op op, Word a, Word a_undefined, Word b, Word b_undefined) {
  const Word either = a_undefined | b_undefined;
  switch (op) {
  case ir::Op::And: return either & (a | a_undefined) & (b | b_undefined);
  case ir::Op::Or: return either & (~a | a_undefined) & (~b | b_undefined);
  case ir::Op::Xor: return either;
  case ir::Op::Mul:
    if ((a | a_undefined) == 0 || (b | b_undefined) == 0) return 0;
    [[fallthrough]];
  // Carries run upwards.
  default: return either | -either;
  }
}

// Whether the outcome of an integer comparison hangs on uninitialized bits. The values are sign-extended.
template <class Word>
constexpr bool is_undecided(ir::Cond cond, Word a, Word a_undefined, Word b, Word b_undefined) {
  const Word either = a_undefined | b_undefined;
  if (either == 0) return false;
  if (cond == ir::Cond::Eq || cond == ir::Cond::Ne) return ((a ^ b) & ~either) == 0;
  if (is_signed(cond)) {
    constexpr Word kSign = ~(~Word{0} >> 1);
    a ^= kSign;
    b ^= kSign;
  }
  // Each ordering is "less", perhaps swapped or inverted.
  const bool is_swapped =
      cond == ir::Cond::SGt || cond == ir::Cond::SLe || cond == ir::Cond::UGt || cond == ir::Cond::ULe;
  if (is_swapped) {
    std::swap(a, b);
    std::swap(a_undefined, b_undefined);
  }
  return ((a & ~a_undefined) < (b | b_undefined)) != ((a | a_undefined) < (b & ~b_undefined));
}

}  // namespace quern::run::interpreter
