// The words that instructions.def is written in, and the table that it becomes.
#include "mc/aarch64/table.h"

#include "mc/keyword_table.h"
#include "mc/text.h"

namespace quern::mc::aarch64 {
namespace {
namespace table {

// NOLINTBEGIN(readability-identifier-naming): short names keep each row on one line.

// Sets of sizes. One letter is a scalar, and several are the vectors with those elements.
constexpr u16 bit(Size size) { return 1u << static_cast<u32>(size); }
constexpr u16 B = bit(Size::B8), H = bit(Size::B16), S = bit(Size::B32), D = bit(Size::B64), Q = bit(Size::B128);
constexpr u16 V8B = bit(Size::V8B), V16B = bit(Size::V16B), V4H = bit(Size::V4H), V8H = bit(Size::V8H);
constexpr u16 V2S = bit(Size::V2S), V4S = bit(Size::V4S), V1D = bit(Size::V1D), V2D = bit(Size::V2D);
constexpr u16 Bytes = V8B | V16B, HS = V4H | V8H | V2S | V4S, BHS = Bytes | HS, BHSD = BHS | V2D, SD = V2S | V4S | V2D;
constexpr u16 Low = V8B | V4H | V2S | V1D, High = V16B | V8H | V4S | V2D;

template <Sizing kSizing>
constexpr SizeSet sized(int bits) {
  return {kSizing, static_cast<u16>(bits)};
}
constexpr auto Fixed = sized<Sizing::Fixed>;
constexpr auto Bit30 = sized<Sizing::Bit30>;
constexpr auto FloatOf = sized<Sizing::Float>;
constexpr auto Whole = sized<Sizing::Whole>;
constexpr auto Lanes = sized<Sizing::Lanes>;
constexpr auto FloatLanes = sized<Sizing::FloatLanes>;
constexpr auto Structure = sized<Sizing::Structure>;
constexpr auto Unshifted = sized<Sizing::Unshifted>;
constexpr auto Duplicated = sized<Sizing::Duplicated>;
constexpr SizeSet Unsized = Fixed(bit(Size::None)), OnlyX = Fixed(D), Float = FloatOf(H | S | D);
constexpr SizeSet WX{Sizing::Bit31, S | D}, Bitfield{Sizing::Bitfield, S | D};
constexpr SizeSet FloatAccess{Sizing::FloatAccess, B | H | S | D | Q}, FloatPair{Sizing::FloatPair, S | D | Q};

constexpr Width exactly(Size size) { return static_cast<Width>(size); }
constexpr Width B8 = exactly(Size::B8), B16 = exactly(Size::B16), B32 = exactly(Size::B32), B64 = exactly(Size::B64);
constexpr Width B128 = exactly(Size::B128), V2H = exactly(Size::V2H), Same = Width::Same, Element = Width::Element;

// Operands. The last letter of a register names its field: d (also Rt), n, a (also Rt2) or m (also Rs). An r is a
// general register of the instruction's size, an s one that may be sp, a w or an x one of that width, and a v a vector
// or floating-point register.
constexpr u8 kD = 0, kN = 5, kA = 10, kM = 16;
constexpr OperandSpec at(Field field, u8 position, Width width = Same) { return {field, position, 0, width}; }
constexpr OperandSpec Vector(u8 position, Width width) { return at(Field::Vector, position, width); }
constexpr OperandSpec rd = at(Field::Gpr, kD), rn = at(Field::Gpr, kN), ra = at(Field::Gpr, kA),
                      rm = at(Field::Gpr, kM);
constexpr OperandSpec sd = at(Field::GprOrSp, kD), sn = at(Field::GprOrSp, kN), sm = at(Field::GprOrSp, kM);
constexpr OperandSpec wd = at(Field::Gpr, kD, B32), wn = at(Field::Gpr, kN, B32), wm = at(Field::Gpr, kM, B32);
constexpr OperandSpec xd = at(Field::Gpr, kD, B64), xn = at(Field::Gpr, kN, B64), xm = at(Field::Gpr, kM, B64);
constexpr OperandSpec element_rd = at(Field::Gpr, kD, Width::General), element_rn = at(Field::Gpr, kN, Width::General);
constexpr OperandSpec even_d = at(Field::EvenGpr, kD), odd_d = at(Field::OddGpr, kD);
constexpr OperandSpec even_m = at(Field::EvenGpr, kM), odd_m = at(Field::OddGpr, kM);
constexpr OperandSpec rn_and_m = at(Field::GprTwice, kN), vn_and_m = at(Field::VectorTwice, kN);
constexpr OperandSpec shifted_rm = at(Field::Shifted, kM), rotated_rm = at(Field::Rotated, kM);
constexpr OperandSpec extended_rm = at(Field::Extended, kM);
constexpr OperandSpec vd = Vector(kD, Same), vn = Vector(kN, Same), va = Vector(kA, Same), vm = Vector(kM, Same);
constexpr OperandSpec wide_d = Vector(kD, Width::Wide), wide_n = Vector(kN, Width::Wide),
                      wide_m = Vector(kM, Width::Wide);
constexpr OperandSpec element_d = Vector(kD, Element), wide_element_d = Vector(kD, Width::WideElement);
constexpr OperandSpec paired_d = Vector(kD, Width::Paired);
constexpr OperandSpec bytes_n = Vector(kN, Width::Bytes), bytes_m = Vector(kM, Width::Bytes);
constexpr OperandSpec lane_d = at(Field::Lane, kD, Element), lane_n = at(Field::Lane, kN, Element);
constexpr OperandSpec second_lane_n = at(Field::SecondLane, kN, Element),
                      element_m = at(Field::ElementLane, kM, Element);
constexpr OperandSpec four_bytes_m = at(Field::ElementLane, kM, exactly(Size::V4B));
constexpr OperandSpec upper_d = at(Field::UpperLane, kD, B64), upper_n = at(Field::UpperLane, kN, B64);
constexpr OperandSpec List(u8 count) { return {Field::List, kD, count}; }
constexpr OperandSpec Table(u8 count) { return {Field::List, kN, count, exactly(Size::V16B)}; }
constexpr OperandSpec LaneList(u8 count) { return {Field::LaneList, kD, count}; }

constexpr OperandSpec Number(u8 position, u8 bits) { return {Field::Number, position, bits}; }
constexpr OperandSpec flags = Number(0, 4), zero{Field::Zero}, tested_bit{Field::TestedBit};
constexpr OperandSpec bit_r = at(Field::BitNumber, kM), bit_s = at(Field::BitNumber, kA);
constexpr OperandSpec add_imm{Field::AddImmediate}, logical_imm{Field::Logical},
    inverted_logical_imm{Field::InvertedLogical};
constexpr OperandSpec wide_imm{Field::Wide}, moved_imm{Field::Moved}, inverted_moved_imm{Field::InvertedMoved};
constexpr OperandSpec left_shift{Field::LeftShift}, insert_position{Field::InsertPosition};
constexpr OperandSpec insert_width{Field::InsertWidth}, extract_width{Field::ExtractWidth};
constexpr OperandSpec right_shift{Field::RightShift}, lane_shift{Field::LaneShift}, element_bits{Field::ElementBits};
constexpr OperandSpec fraction_bits{Field::FractionBits}, shifted_byte{Field::ShiftedByte};
constexpr OperandSpec byte_and_ones{Field::ByteAndOnes}, byte_mask{Field::ByteMask};
constexpr OperandSpec float_imm{Field::Float}, vector_float_imm{Field::VectorFloat}, float_zero{Field::FloatZero};

#define Word(words, position, bits) (OperandSpec{Field::Word, position, bits, Same, Vocabulary::words})
constexpr OperandSpec condition = Word(Condition, 12, 4), inverted_condition{Field::InvertedCondition, 12, 4};
constexpr OperandSpec barrier = Word(Barrier, 8, 4), prefetch = Word(Prefetch, 0, 5);
constexpr OperandSpec system_register = Word(SystemRegister, 5, 16), processor_state = Word(ProcessorState, 5, 14);

constexpr OperandSpec jump_target{Field::Jump}, call_target{Field::Call}, branch_target{Field::Branch};
constexpr OperandSpec test_target{Field::Test}, literal{Field::Literal};
constexpr OperandSpec near_address{Field::Near}, page_address{Field::Page};

// The width is that of the access.
constexpr OperandSpec Address(Width width) { return at(Field::Address, kN, width); }
constexpr OperandSpec Unscaled(Width width) { return at(Field::Unscaled, kN, width); }
constexpr OperandSpec PairAddress(Width width) { return at(Field::PairAddress, kN, width); }
constexpr OperandSpec PairOffset(Width width) { return at(Field::PairOffset, kN, width); }
constexpr OperandSpec Advancing(u8 count, Width width) { return {Field::Advancing, kN, count, width}; }
constexpr OperandSpec prefetch_address = at(Field::PrefetchAddress, kN, B64), base = at(Field::Base, kN);

// NOLINTEND(readability-identifier-naming)

#define ROW_OF(kind, opcode, sizes, ...) {static_cast<u32>(opcode), sizes, Row::Kind::kind, {__VA_ARGS__}},
constexpr Row kRows[] = {
#define INSTRUCTION(name, ...) __VA_ARGS__
#define ROW(...) ROW_OF(Plain, __VA_ARGS__)
#define ALIAS(...) ROW_OF(Alias, __VA_ARGS__)
#define SYNONYM(...) ROW_OF(Synonym, __VA_ARGS__)
#include "mc/aarch64/instructions.def"
};

}  // namespace table

struct Entry {
  char text[12];
  u8 row_count;
  u8 length = 0;
  u16 first_row = 0;

  constexpr std::string_view name() const { return {text, length}; }
};

constexpr auto kEntries = [] {
  std::array<Entry, static_cast<u32>(Mnemonic::Count)> entries = {{
#define INSTRUCTION(name, rows) {#name, rows 0},
#define ROW(...) 1 +  // NOLINT(bugprone-macro-parentheses)
#define ALIAS ROW
#define SYNONYM ROW
#include "mc/aarch64/instructions.def"
  }};
  u32 next_row = 0;
  for (Entry& entry : entries) {
    entry.text[0] = to_lower(entry.text[0]);
    while (entry.text[entry.length] != '\0') ++entry.length;
    entry.first_row = next_row;
    next_row += entry.row_count;
  }
  return entries;
}();

}  // namespace

std::span<const Row> rows_of(Mnemonic mnemonic) {
  const Entry& entry = kEntries[static_cast<u32>(mnemonic)];
  return {&table::kRows[entry.first_row], entry.row_count};
}

std::string_view name_of(Mnemonic mnemonic) { return kEntries[static_cast<u32>(mnemonic)].name(); }

std::optional<Mnemonic> find_mnemonic(std::string_view name) {
  constexpr auto name_at = [](u32 i) { return kEntries[i].name(); };
  static constexpr KeywordTable<kEntries.size()> kIndex(name_at);
  const int index = kIndex.find(name, name_at);
  return index < 0 ? std::nullopt : std::optional(static_cast<Mnemonic>(index));
}

u32 opcode_at(const Row& row, Size size) {
  const u32 element = log2_element_bytes(size);
  const u32 is_64 = size == Size::B64;
  const u32 whole = row.opcode | (!is_arrangement(size) ? 0x50000000 : bytes_of(size) == 16 ? 0x40000000 : 0);
  switch (row.sizes.sizing) {
  case Sizing::Fixed: return row.opcode;
  case Sizing::Bit31: return row.opcode | is_64 << 31;
  case Sizing::Bitfield: return row.opcode | is_64 << 31 | is_64 << 22;
  case Sizing::Bit30: return row.opcode | is_64 << 30;
  case Sizing::Float: return row.opcode | (size == Size::B16 ? 3 : is_64) << 22;
  case Sizing::FloatAccess: return row.opcode | (element & 3) << 30 | (element >> 2) << 23;
  case Sizing::FloatPair: return row.opcode | (element - 2) << 30;
  case Sizing::Whole: return whole;
  case Sizing::Lanes: return whole | element << 22;
  case Sizing::FloatLanes: return whole | (element & 1) << 22;
  case Sizing::Structure: return whole | element << 10;
  case Sizing::Unshifted: return whole | 8u << element << 16;
  case Sizing::Duplicated: return whole | 1u << element << 16;
  }
  QUERN_UNREACHABLE("unknown sizing");
}

}  // namespace quern::mc::aarch64
