// One machine instruction before it is encoded or printed.
#pragma once

#include "mc/x86_64/operand.h"

namespace quern::mc::x86_64 {

// Intel's names, capitalized: Cdq, Cqo, Movsx, Cvtsi2sd, Fld.
enum class Mnemonic : u16 {
#define INSTRUCTION(name, ...) name,
#include "mc/x86_64/instructions.def"
  Count
};

constexpr Mnemonic with_condition(Mnemonic first, Condition condition) {
  return static_cast<Mnemonic>(static_cast<u16>(first) + static_cast<u16>(condition));
}
constexpr Mnemonic setcc(Condition condition) { return with_condition(Mnemonic::Seto, condition); }
constexpr Mnemonic cmovcc(Condition condition) { return with_condition(Mnemonic::Cmovo, condition); }

enum class Prefix : u8 { None = 0, Lock = 0xf0, Repne = 0xf2, Rep = 0xf3 };

struct Instruction {
  Mnemonic mnemonic;
  Size size = Size::None;
  Prefix prefix = Prefix::None;
  std::array<Operand, 4> operands = {};  // destination first
};

}  // namespace quern::mc::x86_64
