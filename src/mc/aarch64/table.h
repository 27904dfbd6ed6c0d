// The rows of instructions.def, as data.
#pragma once

#include "mc/aarch64/instruction.h"

namespace quern::mc::aarch64 {

// What an operand may be, and how it goes into the word. encoder.cpp and disassembler.cpp have a case for each.
// clang-format off
enum class Field : u8 {
  None,
  // Registers. Twice: in the fields of both Rn and Rm. Odd: the one after the register in its field.
  Gpr, GprOrSp, GprTwice, EvenGpr, OddGpr, Vector, VectorTwice, Shifted, Rotated, Extended,
  Lane, SecondLane, ElementLane, UpperLane, List, LaneList,
  // Numbers
  Number, Zero, BitNumber, TestedBit, AddImmediate, Logical, InvertedLogical, Wide, Moved, InvertedMoved,
  LeftShift, InsertPosition, InsertWidth, ExtractWidth, RightShift, LaneShift, ElementBits, FractionBits,
  ShiftedByte, ByteAndOnes, ByteMask, Float, VectorFloat, FloatZero,
  Word, InvertedCondition,
  // Places relative to the instruction
  Jump, Call, Branch, Test, Literal, Near, Page,
  // Addresses
  Address, PrefetchAddress, Unscaled, PairAddress, PairOffset, Base, Advancing,
};
// clang-format on

constexpr bool is_place(Field field) { return field >= Field::Jump && field <= Field::Page; }

// The size of an operand: one of Size's values, or one that follows from the instruction's size.
enum class Width : u8 {
  Same = 32,
  Wide,    // elements twice as wide, and a vector of 128 bits
  Paired,  // elements twice as wide, and half as many
  Element,
  WideElement,  // one element, twice as wide
  General,      // the general register that holds an element
  Bytes,
};

struct OperandSpec {
  Field field = Field::None;
  u8 position = 0;
  u8 count = 0;  // of bits, or of registers
  Width width = Width::Same;
  Vocabulary vocabulary = Vocabulary::Condition;
};

// Where the instruction's size goes in the word.
enum class Sizing : u8 {
  Fixed,
  Bit31,
  Bitfield,  // bits 31 and 22
  Bit30,
  Float,
  FloatAccess,
  FloatPair,
  // Advanced SIMD. All say whether it is a scalar, half a register or a whole one, and all but the first the element.
  Whole,
  Lanes,
  FloatLanes,
  Structure,
  Unshifted,
  Duplicated,
};

struct SizeSet {
  Sizing sizing;
  u16 bits;  // one for each Size
};

struct Row {
  enum class Kind : u8 { Alias, Plain, Synonym };

  u32 opcode;
  SizeSet sizes;
  Kind kind;
  OperandSpec operands[kMaxOperands];

  bool is_unsized() const { return sizes.bits == 1; }
};

std::span<const Row> rows_of(Mnemonic mnemonic);
std::string_view name_of(Mnemonic mnemonic);
// In lower case.
std::optional<Mnemonic> find_mnemonic(std::string_view name);

// The word with all operands zero.
u32 opcode_at(const Row& row, Size size);

constexpr Size size_of(Width width, Size size) {
  const auto after = [](Size first, u32 distance) { return static_cast<Size>(static_cast<u32>(first) + distance); };
  switch (width) {
  case Width::Same: return size;
  case Width::Wide:
    if (!is_arrangement(size)) return after(size, 1);
    return size >= Size::V1D ? Size::V1Q : arrangement(2 << log2_element_bytes(size));
  case Width::Paired: return after(size, 2);
  case Width::Element: return element_of(size);
  case Width::WideElement: return after(element_of(size), 1);
  case Width::General: return std::max(element_of(size), Size::B32);
  case Width::Bytes: return arrangement(1, bytes_of(size));
  default: return static_cast<Size>(width);
  }
}

}  // namespace quern::mc::aarch64
