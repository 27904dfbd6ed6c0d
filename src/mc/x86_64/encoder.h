// Turns an instruction and its form into bytes.
#pragma once

#include "mc/x86_64/form.h"

namespace quern::mc::x86_64 {

// The room that an encoder needs: it stores whole words beyond the end of an instruction.
inline constexpr u32 kEncodingRoom = 32;

// A part of an instruction that names a symbol or a label.
struct Field {
  u8 offset;
  u8 relocation;  // its type
  Target target;
  i64 addend;
};

struct Encoding {
  u8 length = 0;
  u8 field_count = 0;
  Field fields[2];
  const char* error = nullptr;  // why the operands cannot be encoded
};

Encoding encode(const Instruction& instruction, const Form& form, u8* out);

// The pieces of the legacy encoding, shared with the shortcuts of CodeBuffer. Each returns the end of what it wrote.

template <class T>
inline void store(u8* out, T value) {
  std::memcpy(out, &value, sizeof value);
}

// A register's share of a REX prefix, whose `bit` extends the field that it is in. spl, bpl, sil and dil need an empty
// prefix.
inline u32 rex_for(Reg reg, u32 bit, bool is_byte = false) {
  const u32 number = static_cast<u32>(reg);
  return (number & 8 ? 0x40 | bit : 0) | (is_byte && number - 4 < 4 ? 0x40 : 0);
}
inline constexpr u32 kRexB = 1, kRexX = 2, kRexR = 4, kRexW = 8;

inline u32 rex_for(const Mem& memory) {
  const u32 bits = (static_cast<u32>(memory.base) >> 3 & kRexB) | (static_cast<u32>(memory.index) >> 2 & kRexX);
  return bits != 0 ? 0x40 | bits : 0;
}

inline u8* put_rex_and_opcode(u8* out, const Form& form, u32 rex) {
  *out = rex;
  out += rex != 0;
  store(out, form.opcode);
  return out + form.opcode_length;
}

inline u32 low_bits(Reg reg) { return static_cast<u32>(reg) & 7; }

inline u8* put_direct(u8* out, u32 reg_field, Reg rm) {
  *out = 0xc0 | reg_field << 3 | low_bits(rm);
  return out + 1;
}

// 0, 1 or 4 bytes.
inline u32 shortest_displacement(Reg base, i32 displacement) {
  if (displacement == 0 && low_bits(base) != 5) return 0;
  return fits_i8(displacement) ? 1 : 4;
}

inline u8 sib_byte(const Mem& memory, u32 base_field) {
  if (memory.index == Reg::None) return 4 << 3 | base_field;
  return std::countr_zero(memory.scale) << 6 | low_bits(memory.index) << 3 | base_field;
}

// For an address with a general register as its base.
inline u8* put_based(u8* out, u32 reg_field, const Mem& memory, i32 displacement, u32 displacement_length) {
  const u32 modrm = (displacement_length == 4 ? 0x80 : displacement_length << 6) | reg_field << 3;
  const u32 base = low_bits(memory.base);
  if (memory.index == Reg::None && base != 4) {
    *out++ = modrm | base;
  } else {
    *out++ = modrm | 4;
    *out++ = sib_byte(memory, base);
  }
  store(out, displacement);
  return out + displacement_length;
}

}  // namespace quern::mc::x86_64
