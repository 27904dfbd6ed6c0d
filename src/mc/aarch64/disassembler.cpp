// Reads each operand out of its field. Nothing here checks the other bits: a guess counts only if the encoder makes the
// same word of it, so the text always assembles to the code that it came from.
#include "mc/aarch64/disassembler.h"

#include "base/format.h"
#include "mc/aarch64/encoder.h"
#include "mc/aarch64/names.h"
#include "mc/aarch64/printer.h"
#include "mc/bytes.h"

namespace quern::mc::aarch64 {
namespace {

using Kind = Operand::Kind;

u32 group_of(u32 word) { return word >> 26 & 7; }

class OperandDecoder {
 public:
  OperandDecoder(u32 word, const OperandSpec& spec, Size size)
      : word_(word), spec_(spec), size_(size), width_(size_of(spec.width, size)) {}

  // Of the kind None if the field holds nothing that can be written.
  Operand decode() const;

 private:
  u32 bits(u32 position, u32 count) const { return word_ >> position & ((1u << count) - 1); }
  i64 signed_bits(u32 position, u32 count) const {
    return static_cast<i32>(word_ << (32 - position - count)) >> (32 - count);
  }
  i64 element_bits() const { return 8 << log2_element_bytes(size_); }
  u32 byte() const { return bits(16, 3) << 5 | bits(5, 5); }
  Reg gpr_or_zero(u32 position) const { return bits(position, 5) == 31 ? Reg::Zr : gpr(bits(position, 5)); }
  Reg vector() const { return vector_register(bits(spec_.position, 5)); }

  Operand extended_register() const;
  Operand lanes() const;
  i64 logical_pattern() const;
  Operand number() const;
  Operand word() const;
  Operand single_address() const;
  Operand address() const;

  u32 word_;
  const OperandSpec& spec_;
  Size size_;
  Size width_;
};

Operand shifted_if_any(const Operand& operand, Shift shift, u32 amount) {
  return shift == Shift::Lsl && amount == 0 ? operand : shifted(operand, shift, amount);
}

Operand float_of(u32 byte) {
  const u64 exponent_top = byte & 0x40 ? 0x3fc : 0x400;
  return floating(std::bit_cast<double>(u64{byte >> 7} << 63 | exponent_top << 52 | u64{byte & 0x3f} << 48));
}

Operand OperandDecoder::extended_register() const {
  const auto shift = static_cast<Shift>(8 | bits(13, 3));
  const bool has_sp = bits(5, 5) == 31 || (bits(0, 5) == 31 && !bits(29, 1));
  const bool is_plain = has_sp && shift == (size_ == Size::B64 ? Shift::Uxtx : Shift::Uxtw);
  return shifted_if_any({gpr_or_zero(16), bits(13, 2) == 3 ? size_ : Size::B32}, is_plain ? Shift::Lsl : shift,
                        bits(10, 3));
}

Operand OperandDecoder::lanes() const {
  const u32 element = std::countr_zero(bytes_of(width_));
  switch (spec_.field) {
  case Field::Lane: return lane(vector(), bits(17, 4) >> element, width_);
  case Field::SecondLane: return lane(vector(), bits(11, 4) >> element, width_);
  case Field::UpperLane: return lane(vector(), 1, width_);
  case Field::ElementLane:
    return lane(vector_register(bits(16, element == 1 ? 4 : 5)), (bits(11, 1) << 3 | bits(20, 2) << 1) >> element,
                width_);
  default: break;
  }
  Operand list = register_list(vector(), spec_.count, width_);
  if (spec_.field == Field::List) return list;
  list.kind = Kind::LaneList;
  list.number = (bits(30, 1) << 3 | bits(10, 3)) >> element;
  return list;
}

// Zero, which no pattern is, for a reserved encoding.
i64 OperandDecoder::logical_pattern() const {
  const u32 element = std::bit_floor(bits(22, 1) << 6 | (~bits(10, 6) & 63));
  const u32 ones = (bits(10, 6) & (element - 1)) + 1;
  if (ones >= element) return 0;
  u64 pattern = (u64{1} << ones) - 1;
  for (u32 filled = element; filled < 64; filled *= 2) pattern |= pattern << filled;
  pattern = std::rotr(pattern, static_cast<int>(bits(16, 6)));
  return size_ == Size::B64 ? pattern : static_cast<u32>(pattern);
}

Operand OperandDecoder::number() const {
  const i64 width = element_bits(), rotation = bits(16, 6), last = bits(10, 6);
  const u64 moved = u64{bits(5, 16)} << 16 * bits(21, 2);
  switch (spec_.field) {
  case Field::Number: return Imm{bits(spec_.position, spec_.count)};
  case Field::Zero: return Imm{0};
  case Field::BitNumber: return Imm{bits(spec_.position, 6)};
  case Field::TestedBit: return Imm{bits(31, 1) << 5 | bits(19, 5)};
  case Field::AddImmediate: return shifted_if_any(Imm{bits(10, 12)}, Shift::Lsl, 12 * bits(22, 1));
  case Field::Logical: return Imm{logical_pattern()};
  case Field::InvertedLogical: return Imm{~logical_pattern()};
  case Field::Wide: return shifted_if_any(Imm{bits(5, 16)}, Shift::Lsl, 16 * bits(21, 2));
  case Field::Moved: return Imm{static_cast<i64>(moved)};
  case Field::InvertedMoved: return Imm{size_ == Size::B64 ? static_cast<i64>(~moved) : static_cast<i32>(~moved)};
  case Field::LeftShift: return Imm{width - 1 - last};
  case Field::InsertPosition: return Imm{-rotation & (width - 1)};
  case Field::InsertWidth: return Imm{last + 1};
  case Field::ExtractWidth: return Imm{last + 1 - rotation};
  case Field::RightShift: return Imm{2 * width - bits(16, 7)};
  case Field::LaneShift: return Imm{bits(16, 7) - width};
  case Field::ElementBits: return Imm{width};
  case Field::FractionBits: return Imm{64 - last};
  case Field::ShiftedByte: return shifted_if_any(Imm{byte()}, Shift::Lsl, 8 * bits(13, 2) % width);
  case Field::ByteAndOnes: return shifted(Imm{byte()}, Shift::Msl, 8 << bits(12, 1));
  case Field::ByteMask: {
    u64 mask = 0;
    for (u32 i = 0; i < 8; ++i) mask |= byte() >> i & 1 ? u64{0xff} << 8 * i : 0;
    return Imm{static_cast<i64>(mask)};
  }
  case Field::Float: return float_of(bits(13, 8));
  case Field::VectorFloat: return float_of(byte());
  case Field::FloatZero: return floating(0);
  case Field::Jump:
  case Field::Call: return Imm{signed_bits(0, 26) * 4};
  case Field::Branch:
  case Field::Literal: return Imm{signed_bits(5, 19) * 4};
  case Field::Test: return Imm{signed_bits(5, 14) * 4};
  case Field::Near: return Imm{signed_bits(5, 19) * 4 + bits(29, 2)};
  case Field::Page: return Imm{(signed_bits(5, 19) * 4 + bits(29, 2)) * 0x1000};
  default: QUERN_UNREACHABLE("not a number's field");
  }
}

Operand OperandDecoder::word() const {
  constexpr u32 kStateFields = 0x3807;  // op1 and op2; CRm is the value
  u32 number = bits(spec_.position, spec_.count) ^ (spec_.field == Field::InvertedCondition);
  if (spec_.vocabulary == Vocabulary::ProcessorState) number &= kStateFields;
  if (std::string name; append_word(name, spec_.vocabulary, number)) return {spec_.vocabulary, number};
  return Imm{number};
}

Operand OperandDecoder::single_address() const {
  const Reg base = gpr(bits(5, 5));
  const u32 scale = log2_element_bytes(width_);
  if (word_ & kScaledOffset) return mem(base, static_cast<i32>(bits(10, 12) << scale));
  if (!bits(21, 1)) return bits(11, 1) ? pre_indexed(base, signed_bits(12, 9)) : post_indexed(base, signed_bits(12, 9));
  const auto shift = static_cast<Shift>(8 | bits(13, 3));
  Operand operand = mem(base, gpr_or_zero(16), shift, bits(12, 1) * scale);
  if (shift == Shift::Uxtx) operand.shift = bits(12, 1) ? Shift::Lsl : Shift::None;
  operand.states_zero_amount = bits(12, 1) && scale == 0;
  return operand;
}

Operand OperandDecoder::address() const {
  if (spec_.field <= Field::PrefetchAddress) return single_address();
  Mem memory = mem(gpr(bits(5, 5)));
  if (spec_.field == Field::Unscaled) memory.displacement = signed_bits(12, 9);
  if (spec_.field == Field::PairAddress || spec_.field == Field::PairOffset) {
    memory.displacement = signed_bits(15, 7) * bytes_of(width_);
    if (spec_.field == Field::PairAddress && bits(23, 1))
      memory.indexing = bits(24, 1) ? Indexing::Pre : Indexing::Post;
  }
  if (spec_.field == Field::Advancing && bits(23, 1)) {
    memory.indexing = Indexing::Post;
    if (bits(16, 5) == 31) memory.displacement = spec_.count * bytes_of(width_);
    if (bits(16, 5) != 31) memory.index = gpr(bits(16, 5));
  }
  return memory;
}

Operand OperandDecoder::decode() const {
  switch (spec_.field) {
  case Field::None: return {};
  case Field::Gpr:
  case Field::GprTwice:
  case Field::EvenGpr: return {gpr_or_zero(spec_.position), width_};
  case Field::OddGpr: return {bits(spec_.position, 5) >= 30 ? Reg::Zr : gpr(bits(spec_.position, 5) + 1), width_};
  case Field::GprOrSp: return {gpr(bits(spec_.position, 5)), width_};
  case Field::Vector:
  case Field::VectorTwice: return {vector(), width_};
  case Field::Shifted:
  case Field::Rotated: return shifted_if_any({gpr_or_zero(16), width_}, static_cast<Shift>(bits(22, 2)), bits(10, 6));
  case Field::Extended: return extended_register();
  case Field::Word:
  case Field::InvertedCondition: return word();
  default: return spec_.field <= Field::LaneList ? lanes() : spec_.field <= Field::Page ? number() : address();
  }
}

// What the instruction after an adrp adds to the page, if it completes the address.
std::optional<i64> page_offset(Reg page, const Instruction& next) {
  const Operand &second = next.operands[1], &third = next.operands[2];
  if (second.reg != page) return std::nullopt;
  if (second.kind == Kind::Memory && second.index == Reg::None) return second.number;
  if (next.mnemonic == Mnemonic::Add && third.kind == Kind::Immediate) return third.number << third.amount;
  return std::nullopt;
}

}  // namespace

Instruction decode(u32 word, Mnemonic mnemonic, const Row& row, Size size) {
  Instruction instruction{mnemonic};
  for (u32 i = 0; i < kMaxOperands; ++i) instruction.operands[i] = OperandDecoder(word, row.operands[i], size).decode();
  return instruction;
}

Disassembler::Disassembler() {
  for (const Row::Kind kind : {Row::Kind::Alias, Row::Kind::Plain}) {
    for (u32 number = 0; number < static_cast<u32>(Mnemonic::Count); ++number) {
      const auto mnemonic = static_cast<Mnemonic>(number);
      for (const Row& row : rows_of(mnemonic)) {
        for (u32 sizes = row.kind == kind ? row.sizes.bits : 0; sizes != 0; sizes &= sizes - 1) {
          const auto size = static_cast<Size>(std::countr_zero(sizes));
          const u32 opcode = opcode_at(row, size);
          groups_[group_of(opcode)].push_back({opcode, mnemonic, size, &row});
        }
      }
    }
  }
}

const Disassembler::Entry* Disassembler::find(u32 word, Instruction& instruction) const {
  for (const Entry& entry : groups_[group_of(word)]) {
    if ((word & entry.opcode) != entry.opcode) continue;
    instruction = decode(word, entry.mnemonic, *entry.row, entry.size);
    const Encoding encoding = encode(instruction);
    if (encoding.row == entry.row && encoding.size == entry.size && encoding.bits.word == word) return &entry;
  }
  return nullptr;
}

Disassembled Disassembler::disassemble(std::span<const u8> code, u64 address, std::string& out) const {
  if (code.size() < 4 || address % 4 != 0) {
    append_format(out, ".byte\t{:#x}", code[0]);
    return {};
  }
  Instruction instruction{};
  const Entry* entry = find(load<u32>(code.data()), instruction);
  if (!entry) {
    append_format(out, ".inst\t{:#010x}", load<u32>(code.data()));
    return {.length = 4};
  }
  Printer(nullptr, out, address).instruction(instruction, *entry->row, entry->size);
  Disassembled result{.length = 4, .is_valid = true};
  for (u32 i = 0; i < kMaxOperands; ++i) {
    const Field field = entry->row->operands[i].field;
    if (!is_place(field)) continue;
    const i64 distance = instruction.operands[i].number;
    result.is_branch = field != Field::Page;
    if (field != Field::Page) result.target = address + distance;
    if (Instruction next{}; field == Field::Page && code.size() >= 8 && find(load<u32>(&code[4]), next)) {
      if (const auto offset = page_offset(instruction.operands[0].reg, next))
        result.target = (address & ~u64{0xfff}) + distance + *offset;
    }
  }
  return result;
}

}  // namespace quern::mc::aarch64
