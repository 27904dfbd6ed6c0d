// The meaning of the operations on words. Operands and results are sign-extended to 64 bits.
#pragma once

#include "ir/inst.h"

namespace quern::ir {

// Nothing if `op` is not plain arithmetic, would trap, or shifts by the width or more.
constexpr std::optional<i64> fold_word(Op op, Type type, i64 a, i64 b) {
  const u64 left = zero_extend(type, a);
  const u64 right = zero_extend(type, b);
  const bool is_shift = op == Op::Shl || op == Op::LShr || op == Op::AShr;
  if (is_shift && static_cast<u64>(b) >= bits_of(type)) return {};
  if (has_trait(op, kMayTrap) && (b == 0 || (b == -1 && (op == Op::SDiv || op == Op::SRem)))) return {};
  const auto wrap = [type](u64 value) { return sign_extend(type, static_cast<i64>(value)); };
  switch (op) {
  case Op::Add: return wrap(left + right);
  case Op::Sub: return wrap(left - right);
  case Op::Mul: return wrap(left * right);
  case Op::And: return a & b;
  case Op::Or: return a | b;
  case Op::Xor: return a ^ b;
  case Op::Shl: return wrap(left << b);
  case Op::LShr: return wrap(left >> b);
  case Op::AShr: return a >> b;
  case Op::SDiv: return a / b;
  case Op::SRem: return a % b;
  case Op::UDiv: return wrap(left / right);
  case Op::URem: return wrap(left % right);
  default: return {};
  }
}

constexpr Cond without_sign(Cond cond) {
  constexpr u8 kDistance = static_cast<u8>(Cond::ULt) - static_cast<u8>(Cond::SLt);
  return is_signed(cond) ? static_cast<Cond>(static_cast<u8>(cond) + kDistance) : cond;
}

// Sign extension keeps the unsigned order too.
constexpr bool compare_words(Cond cond, i64 a, i64 b) {
  switch (cond) {
  case Cond::Eq: return a == b;
  case Cond::SLt: return a < b;
  case Cond::SGt: return a > b;
  case Cond::ULt: return static_cast<u64>(a) < static_cast<u64>(b);
  case Cond::UGt: return static_cast<u64>(a) > static_cast<u64>(b);
  default: return !compare_words(inverse(cond), a, b);
  }
}

}  // namespace quern::ir
