// The rows of instructions.def, as data.
#pragma once

#include "mc/x86_64/instruction.h"

namespace quern::mc::x86_64 {

// All that the choice of a row can depend on in an operand, apart from its size.
// clang-format off
enum class OperandType : u8 {
  None, Gpr, Accumulator, Counter, Data, Vector, Vector0, St, St0, Mmx, Mask, Segment, Fs, Gs, Control, Debug,
  Memory, Absolute, VectorIndexed, Broadcast,
  // Immediates, by the narrowest range that holds them. Near16 and Near32 are just below 2^16 and 2^32: small negative
  // numbers in an instruction of that width.
  One, Signed8, Unsigned8, Signed16, Unsigned16, Near16, Signed32, Unsigned32, Near32, Wide, Symbolic,
  Branch,
};
// clang-format on

template <class... Types>
constexpr u32 type_set(Types... types) {
  return ((1u << static_cast<u32>(types)) | ...);
}

// Where an operand goes in the encoding.
enum class Role : u8 {
  None,
  Implicit,
  Reg,       // ModRM.reg
  Rm,        // ModRM.rm, with any SIB byte and displacement
  RegAndRm,  // both
  Vvvv,
  Opcode,        // the low bits of the opcode
  ImmediateTop,  // a register in the top of an immediate byte
  Immediate,
  SignedImmediate,  // a byte that is extended to the instruction's size
  Relative,
  Offset,  // a 64-bit address
  AtRsi,
  AtRdi,
};

// The width of an operand: one of Size's values, or one that follows from the instruction's size.
enum class Width : u8 {
  Any = static_cast<u8>(Size::None),
  Same = 16,
  Half,
  Quarter,
  Eighth,
  AtMost32,
  AtLeast32,
  Either32Or64,
};

struct OperandSpec {
  u32 types = type_set(OperandType::None);
  Role role = Role::None;
  Width register_width = Width::Any;
  Width value_width = Width::Any;  // of memory, an immediate, or a vector index

  constexpr bool accepts(OperandType type) const { return types & type_set(type); }
};

namespace row_flags {

constexpr u64 size_bit(Size size) { return u64{1} << static_cast<u32>(size); }

// The sizes that the instruction comes in. 16 bits adds the prefix 66 and 64 bits sets W.
inline constexpr u64 B = size_bit(Size::B8), W = size_bit(Size::B16), L = size_bit(Size::B32), Q = size_bit(Size::B64),
                     X = size_bit(Size::B128), Y = size_bit(Size::B256), Z = size_bit(Size::B512),
                     T = size_bit(Size::B80);
inline constexpr u64 LQ = L | Q, WLQ = W | LQ, XY = X | Y, YZ = Y | Z, XYZ = X | YZ, AllSizes = B | WLQ | XYZ | T;

// The opcode's extension in ModRM.reg.
inline constexpr u32 kDigitShift = 9;
inline constexpr u64 HasDigit = 8 << kDigitShift;
constexpr u64 D(u64 digit) { return HasDigit | digit << kDigitShift; }

// The mandatory prefix, numbered as in VEX.
inline constexpr u32 kPrefixShift = 13;
inline constexpr u64 P66 = 1 << kPrefixShift, PF3 = 2 << kPrefixShift, PF2 = 3 << kPrefixShift;

constexpr u64 flag(u32 number) { return u64{1} << (15 + number); }
inline constexpr u64 W1 = flag(0);
inline constexpr u64 L1 = flag(1);
inline constexpr u64 Vex = flag(2);
inline constexpr u64 Evex = flag(3);
inline constexpr u64 Bcst = flag(4);   // memory may be one broadcast element
inline constexpr u64 Round = flag(5);  // takes a rounding mode
inline constexpr u64 Sae = flag(6);    // takes {sae}
inline constexpr u64 NoMask = flag(7);
inline constexpr u64 ByElement = flag(8);       // a short displacement counts 4 or 8 bytes, not whole operands
inline constexpr u64 BySmallElement = flag(9);  // or 1 or 2
inline constexpr u64 Swappable = flag(10);      // the next row is the same move with the operands' roles exchanged
inline constexpr u64 Default64 = flag(11);      // 64 bits needs no W
inline constexpr u64 NoSizePrefix = flag(12);
inline constexpr u64 NoSuffix = flag(13);
inline constexpr u64 Lockable = flag(14);
inline constexpr u64 Indirect = flag(15);  // AT&T writes * before the operand
inline constexpr u64 Address32 = flag(16);
inline constexpr u64 Wait = flag(17);
inline constexpr u64 AttReversed = flag(18);  // AT&T exchanges fsub with fsubr and fdiv with fdivr
inline constexpr u64 RealSuffix = flag(19), Real = RealSuffix | NoSizePrefix;
inline constexpr u64 IntegerSuffix = flag(20), Integer = IntegerSuffix | NoSizePrefix;
inline constexpr u64 Stack = W | Q | Default64;

}  // namespace row_flags

enum class OpcodeMap : u8 { Base, Escape0F, Escape0F38, Escape0F3A };

struct Row {
  u64 flags = 0;
  OpcodeMap map = OpcodeMap::Base;
  u8 opcode = 0;
  u8 fixed_modrm = 0;  // 0 if there is none
  std::array<OperandSpec, 4> operands = {};

  constexpr bool has(u64 any_of) const { return flags & any_of; }
  constexpr u32 sizes() const { return flags & row_flags::AllSizes; }
  constexpr u8 digit() const { return flags >> row_flags::kDigitShift & 7; }
  constexpr u8 prefix_number() const { return flags >> row_flags::kPrefixShift & 3; }
  constexpr u32 element_bytes() const { return (has(row_flags::BySmallElement) ? 1 : 4) << has(row_flags::W1); }

  constexpr bool sets_w(Size size) const {
    return has(row_flags::W1) || (size == Size::B64 && !has(row_flags::Default64 | row_flags::NoSizePrefix));
  }
  constexpr bool has_size_prefix(Size size) const { return size == Size::B16 && !has(row_flags::NoSizePrefix); }
  // The L bits of VEX and EVEX.
  constexpr u32 vector_length(Size size) const {
    return size == Size::B512 ? 2 : size == Size::B256 || has(row_flags::L1);
  }

  // The index of the operand with this role, or -1.
  constexpr int find(Role role) const {
    for (int i = 0; i < 4; ++i) {
      if (operands[i].role == role) return i;
    }
    return -1;
  }
};

std::span<const Row> rows_of(Mnemonic mnemonic);
// In lower case.
std::string_view name_of(Mnemonic mnemonic);
std::optional<Mnemonic> find_mnemonic(std::string_view lower_case_name);

// The widths that an operand has in an instruction of this size.
Size value_size(const OperandSpec& spec, Size size);
Size register_size(const OperandSpec& spec, Size size);

// What one step of a one-byte displacement is worth under EVEX.
u32 displacement_unit(const Row& row, const OperandSpec& memory, Size size, bool is_broadcast);

// The mnemonic that AT&T syntax uses in a row marked AttReversed, and the other way round.
Mnemonic att_reversed(Mnemonic mnemonic);

}  // namespace quern::mc::x86_64
