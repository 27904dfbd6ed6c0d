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
constexpr Mnemonic jcc(Condition condition) { return with_condition(Mnemonic::Jo, condition); }
constexpr Mnemonic cmovcc(Condition condition) { return with_condition(Mnemonic::Cmovo, condition); }

enum class Prefix : u8 { None = 0, Lock = 0xf0, Repne = 0xf2, Rep = 0xf3 };

// AVX-512's static rounding modes, in the order of their encodings, and {sae}.
enum class VectorRounding : u8 { Nearest, Down, Up, Zero, SuppressExceptions, None };

// The choices that assembly text can force with {vex}, {disp32} and so on.
enum class Space : u8 { Any, Vex, Vex3, Evex };
enum class DisplacementWidth : u8 { Shortest, Byte, Long };
enum class Direction : u8 { Any, Load, Store };

struct Instruction {
  static constexpr u8 kBroadcastToFill = 1;

  Mnemonic mnemonic;
  Size size = Size::None;
  Prefix prefix = Prefix::None;
  std::array<Operand, 4> operands = {};  // destination first

  // AVX-512
  u8 mask = 0;  // k1 to k7
  bool zeroing = false;
  u8 broadcast = 0;  // the N of {1toN}, or kBroadcastToFill
  VectorRounding rounding = VectorRounding::None;

  Size index_size = Size::None;  // of a vector index register
  bool address32 = false;

  // Prefixes and preferences that only assembly text asks for.
  Reg segment = Reg::None;
  bool data16 = false;
  u8 rex = 0;
  Space space = Space::Any;
  DisplacementWidth displacement_width = DisplacementWidth::Shortest;
  Direction direction = Direction::Any;
};

}  // namespace quern::mc::x86_64
