// One machine instruction before it is encoded or printed.
#pragma once

#include "mc/aarch64/operand.h"

namespace quern::mc::aarch64 {

// Arm's names, capitalized, with the aliases: Add, Cmp, Cset, Lsl, Ldaddal, Fcvtzs. BCond is b.eq and its kin.
enum class Mnemonic : u16 {
#define INSTRUCTION(name, ...) name,
#include "mc/aarch64/instructions.def"
  Count
};

// The form of Ldr, Str, Ldar, Stlr, Ldaxr, Stlxr, Casal, Ldaddal and so on that accesses memory of this size.
constexpr Mnemonic narrowed(Mnemonic mnemonic, Size size) {
  return size > Size::B16 ? mnemonic : static_cast<Mnemonic>(static_cast<u32>(mnemonic) + static_cast<u32>(size));
}

inline constexpr u32 kMaxOperands = 5;

struct Instruction {
  Mnemonic mnemonic;
  Size size = Size::None;  // None: whichever the operands' own sizes fit
  std::array<Operand, kMaxOperands> operands = {};
};

}  // namespace quern::mc::aarch64
