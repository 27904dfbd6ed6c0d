// Finds the row that fits an instruction, and makes its word.
#pragma once

#include "mc/aarch64/table.h"

namespace quern::mc::aarch64 {

// A word under construction.
struct Bits {
  u32 word = 0;
  u32 relocation = 0;  // for the operand that has a target; there is at most one
};

enum class Fit : u8 { WrongKind, WrongValue, Fits };

// Adds the operand to `bits`, which already hold the operands before it. `size` is the instruction's.
Fit encode_operand(const OperandSpec& spec, const Operand& operand, Size size, Bits& bits);

struct Encoding {
  const Row* row = nullptr;  // null if none fits
  Size size = Size::None;
  Bits bits;
  // An operand that is of the right kind for a row that comes earlier, or for any if none fits, but has a value that
  // the row cannot hold. Otherwise -1.
  int rejected_value = -1;
};

Encoding encode(const Instruction& instruction);

// The forms of a single load or store, beside the unscaled one that rows are written in.
inline constexpr u32 kScaledOffset = 1u << 24, kRegisterOffset = 0x200800, kPostIndex = 0x400, kPreIndex = 0xc00;

// The bits for `[base, offset]` in an access of 2^scale bytes, apart from the base. is_offset() holds.
inline u32 offset_bits(i32 offset, u32 scale) {
  const u32 scaled = std::rotr(static_cast<u32>(offset), static_cast<int>(scale));
  return scaled < 4096 ? kScaledOffset | scaled << 10 : (offset & 0x1ff) << 12;
}

// A relocation that holds what a place's field holds.
u32 plain_relocation(Field field);

}  // namespace quern::mc::aarch64
