// Chooses the row for an instruction. The choice depends only on a 64-bit key, so it is made once and remembered.
#pragma once

#include "mc/x86_64/table.h"

namespace quern::mc::x86_64 {

// A row at one size, with the bytes that the operands do not change worked out.
struct Form {
  // What the shortcuts of CodeBuffer can handle: the roles of the first two operands, without VEX or EVEX.
  enum class Shape : u8 { Other, Bare, RegRm, RmReg, Rm, Opcode };

  const Row* row = nullptr;  // null if nothing fits
  u32 opcode = 0;            // with its escape bytes and fixed ModRM, first byte lowest
  u16 prefixes = 0;
  u8 opcode_length = 0;
  u8 prefix_length = 0;
  u8 rex = 0;
  u8 digit = 0;
  u8 immediate_length = 0;  // all immediates together
  u8 byte_operands = 0;     // a bit for each operand that is 8 bits wide as a register
  Size size = Size::None;
  Shape shape = Shape::Other;
  bool is_ambiguous = false;  // another size would fit as well
};

inline constexpr auto kRegisterTypes = [] {
  using enum OperandType;
  std::array<OperandType, 256> types{};
  const auto set = [&](Reg first, u32 count, OperandType type) {
    std::fill_n(&types[static_cast<u8>(first)], count, type);
  };
  set(Reg::Rax, 32, Gpr), set(Reg::Rax, 1, Accumulator), set(Reg::Rcx, 1, Counter), set(Reg::Rdx, 1, Data);
  set(Reg::Xmm0, 32, Vector), set(Reg::Xmm0, 1, Vector0), set(Reg::St0, 8, St), set(Reg::St0, 1, St0);
  set(Reg::Mm0, 8, Mmx), set(Reg::K0, 8, Mask), set(Reg::Es, 4, Segment), set(Reg::Fs, 1, Fs), set(Reg::Gs, 1, Gs);
  set(Reg::Cr0, 16, Control), set(Reg::Dr0, 16, Debug);
  return types;
}();

constexpr OperandType type_of(Reg reg) { return kRegisterTypes[static_cast<u8>(reg)]; }

constexpr OperandType type_of(Imm immediate) {
  using enum OperandType;
  const i64 value = immediate.value;
  if (fits_i8(value)) return value == 1 ? One : Signed8;
  if (value == static_cast<i16>(value)) return value == static_cast<u8>(value) ? Unsigned8 : Signed16;
  if (value == static_cast<u16>(value)) return value >= 0xff80 ? Near16 : Unsigned16;
  if (fits_i32(value)) return Signed32;
  if (value == static_cast<u32>(value)) return value >= 0xffffff80 ? Near32 : Unsigned32;
  return Wide;
}

// From the low end: the mnemonic, the size, each operand's type and size, and the demands on the encoding.
struct FormKey {
  static constexpr u32 kSizeShift = 12, kOperandShift = 16, kOperandBits = 9, kDemandShift = 52;

  static constexpr u64 head(Mnemonic mnemonic, Size size) {
    return static_cast<u64>(mnemonic) | static_cast<u64>(size) << kSizeShift;
  }
  static constexpr u64 operand(u32 index, OperandType type, Size size = Size::None) {
    return (static_cast<u64>(type) | static_cast<u64>(size) << 5) << (kOperandShift + index * kOperandBits);
  }
  static u64 of(const Instruction& instruction);
};

Form make_form(const Row& row, Size size);

class FormCache {
 public:
  // The reference holds until the next call.
  const Form& find(u64 key) {
    const Entry& entry = entries_[first_slot(key)];
    if (entry.inverted_key == ~key) [[likely]] {
      return entry.form;
    }
    return find_slowly(key);
  }
  const Form& find(const Instruction& instruction) { return find(FormKey::of(instruction)); }

 private:
  static constexpr u32 kSlotBits = 10, kSlotCount = 1 << kSlotBits;

  struct Entry {
    u64 inverted_key = 0;  // so that zero means empty
    Form form;
  };

  static u32 first_slot(u64 key) { return key * 0x9e3779b97f4a7c15 >> (64 - kSlotBits); }
  const Form& find_slowly(u64 key);

  Entry entries_[kSlotCount];
  u32 used_ = 0;
};

}  // namespace quern::mc::x86_64
