// The encodings of operands (Arm Architecture Reference Manual, chapters C4, C6 and C7).
#include "mc/aarch64/encoder.h"

#include "object/relocation.h"

namespace quern::mc::aarch64 {
namespace {

using Kind = Operand::Kind;

// The kinds of field that a relocation can fill.
enum class Use : u8 { Access1, Access2, Access4, Access8, Access16, Add, Move, Page, Near, Literal, Count };

struct SpecifierUse {
  Use use;
  u16 relocation;
};

u32 relocation_for(Specifier specifier, Use use) {
  static constexpr SpecifierUse kUses[][6] = {
      {},
#define SPECIFIER(name, spelling, uses) {uses},
#define USE(use, relocation) {Use::use, R_AARCH64_##relocation},
#include "mc/aarch64/specifiers.def"
  };
  for (const SpecifierUse& known : kUses[static_cast<u32>(specifier)]) {
    if (known.use == use) return known.relocation;
  }
  return R_AARCH64_NONE;
}

constexpr u64 low_ones(u32 count) { return count >= 64 ? ~u64{0} : (u64{1} << count) - 1; }

class OperandEncoder {
 public:
  OperandEncoder(const OperandSpec& spec, const Operand& operand, Size size, Bits& bits)
      : spec_(spec), operand_(operand), size_(size), bits_(bits) {}

  Fit encode();

 private:
  Fit put(bool fits, u32 bits) {
    bits_.word |= bits;
    return fits ? Fit::Fits : Fit::WrongValue;
  }
  Fit relocate(u32 relocation, u32 bits = 0) {
    bits_.relocation = relocation;
    return put(relocation != R_AARCH64_NONE, bits);
  }
  bool in_range(i64 least, i64 most) const { return operand_.number >= least && operand_.number <= most; }
  Size width() const { return size_of(spec_.width, size_); }
  bool has_width() const { return operand_.size == Size::None || operand_.size == width(); }
  i64 element_bits() const { return 8 << log2_element_bytes(size_); }
  u32 register_bits() const { return number_of(operand_.reg) << spec_.position; }
  u32 field_at(u32 position, u32 count) const { return bits_.word >> position & low_ones(count); }
  // A 32-bit immediate may be written with either sign.
  std::optional<u64> pattern() const {
    if (size_ == Size::B64) return operand_.number;
    return in_range(-(i64{1} << 32), UINT32_MAX) ? std::optional<u64>(static_cast<u32>(operand_.number)) : std::nullopt;
  }

  Fit plain_register();
  Fit modified_register();
  Fit lanes();
  Fit number();
  Fit add_immediate();
  Fit wide_immediate();
  Fit moved_immediate(bool is_inverted);
  Fit byte_immediate();
  Fit floating_number();
  Fit word();
  Fit place();
  Fit single_address();
  Fit address();

  const OperandSpec& spec_;
  const Operand& operand_;
  Size size_;
  Bits& bits_;
};

// Number 31 is the zero register in most fields.
bool is_gpr_or_zero(Reg reg) { return reg < Reg::Sp || reg == Reg::Zr; }

Fit OperandEncoder::plain_register() {
  const Reg reg = operand_.reg;
  const bool is_of_kind = spec_.field >= Field::Vector    ? is_vector(reg)
                          : spec_.field == Field::GprOrSp ? is_gpr(reg)
                                                          : is_gpr_or_zero(reg);
  if (operand_.kind != Kind::Register || operand_.shift != Shift::None || !is_of_kind || !has_width())
    return Fit::WrongKind;
  switch (spec_.field) {
  case Field::GprTwice:
  case Field::VectorTwice: return put(true, register_bits() | number_of(reg) << 16);
  case Field::EvenGpr: return put(number_of(reg) % 2 == 0, register_bits());
  case Field::OddGpr: return put(number_of(reg) == field_at(spec_.position, 5) + 1, 0);
  default: return put(true, register_bits());
  }
}

Fit OperandEncoder::modified_register() {
  if (operand_.kind != Kind::Register || !is_gpr_or_zero(operand_.reg)) return Fit::WrongKind;
  Shift shift = operand_.shift == Shift::None ? Shift::Lsl : operand_.shift;
  if (spec_.field != Field::Extended) {
    if (shift > (spec_.field == Field::Rotated ? Shift::Ror : Shift::Asr) || !has_width()) return Fit::WrongKind;
    return put(operand_.amount < element_bits(),
               register_bits() | static_cast<u32>(shift) << 22 | operand_.amount << 10);
  }
  if (shift == Shift::Lsl) shift = size_ == Size::B64 && operand_.size != Size::B32 ? Shift::Uxtx : Shift::Uxtw;
  if (shift < Shift::Uxtb || operand_.size > size_) return Fit::WrongKind;
  return put(operand_.amount <= 4, register_bits() | (static_cast<u32>(shift) & 7) << 13 | operand_.amount << 10);
}

Fit OperandEncoder::lanes() {
  const Kind kind = spec_.field == Field::List       ? Kind::List
                    : spec_.field == Field::LaneList ? Kind::LaneList
                                                     : Kind::Lane;
  if (operand_.kind != kind || operand_.count != spec_.count || !has_width()) return Fit::WrongKind;
  if (kind == Kind::List) return put(true, register_bits());
  const u32 element = std::countr_zero(bytes_of(width()));
  if (!in_range(0, (16 >> element) - 1)) return Fit::WrongValue;
  const u32 byte = operand_.number << element;
  switch (spec_.field) {
  case Field::Lane: return put(true, register_bits() | (byte << 1 | 1 << element) << 16);
  case Field::SecondLane: return put(true, register_bits() | byte << 11);
  case Field::UpperLane: return put(operand_.number == 1, register_bits());
  case Field::ElementLane:
    // A halfword's index takes the top bit of the register's number.
    return put(element != 1 || number_of(operand_.reg) < 16,
               register_bits() | (byte >> 3) << 11 | (byte >> 1 & 3) << 20);
  default:
    return put(true,
               register_bits() | (byte >> 3) << 30 | ((byte & 7) | (element == 3)) << 10 | std::min(element, 2u) << 14);
  }
}

Fit OperandEncoder::add_immediate() {
  constexpr u32 kHigh = 1u << 22, kSubtracts = 1u << 30;
  const bool is_shifted = operand_.amount == 12;
  if (operand_.shift != Shift::None && (operand_.shift != Shift::Lsl || (operand_.amount != 0 && !is_shifted)))
    return Fit::WrongValue;
  if (operand_.target) {
    const bool is_high = is_shifted || operand_.specifier == Specifier::TpRelHi12;
    return relocate(relocation_for(operand_.specifier, Use::Add), is_high ? kHigh : 0);
  }
  const i64 value = size_ == Size::B32 && in_range(0, UINT32_MAX) ? static_cast<i32>(operand_.number) : operand_.number;
  const u64 magnitude = value < 0 ? -static_cast<u64>(value) : value;
  if (value < 0) bits_.word ^= kSubtracts;
  if (magnitude < 0x1000) return put(true, magnitude << 10 | (is_shifted ? kHigh : 0));
  return put(!is_shifted && is_add_immediate(value), magnitude >> 12 << 10 | kHigh);
}

Fit OperandEncoder::wide_immediate() {
  if (operand_.target) {
    const u32 relocation = relocation_for(operand_.specifier, Use::Move);
    const u32 shift = object::aarch64_relocation(relocation).shift;
    return shift < element_bits() && operand_.shift == Shift::None ? relocate(relocation, shift / 16 << 21)
                                                                   : Fit::WrongValue;
  }
  const bool is_lsl = operand_.shift == Shift::None || operand_.shift == Shift::Lsl;
  return put(is_lsl && in_range(0, 0xffff) && operand_.amount % 16 == 0 && operand_.amount < element_bits(),
             operand_.amount / 16 << 21 | operand_.number << 5);
}

Fit OperandEncoder::moved_immediate(bool is_inverted) {
  const std::optional<u64> wanted = pattern();
  if (!wanted) return Fit::WrongValue;
  const u64 value = is_inverted ? ~*wanted & low_ones(element_bits()) : *wanted;
  const u32 part = value == 0 ? 0 : std::countr_zero(value) / 16;
  return put(value >> 16 * part <= 0xffff, part << 21 | value >> 16 * part << 5);
}

u32 split_byte(u32 byte) { return (byte >> 5 & 7) << 16 | (byte & 31) << 5; }

Fit OperandEncoder::byte_immediate() {
  const u32 amount = operand_.amount;
  const bool is_byte = in_range(-128, 255);
  if ((operand_.shift == Shift::Msl) != (spec_.field == Field::ByteAndOnes)) return Fit::WrongKind;
  if (spec_.field == Field::ByteAndOnes)
    return put(is_byte && (amount == 8 || amount == 16), split_byte(operand_.number) | amount / 16 << 12);
  const bool is_lsl = operand_.shift == Shift::None || operand_.shift == Shift::Lsl;
  return put(is_byte && is_lsl && amount % 8 == 0 && amount < element_bits(),
             split_byte(operand_.number) | amount / 8 << 13);
}

Fit OperandEncoder::number() {
  if (operand_.kind != Kind::Immediate) return Fit::WrongKind;
  if (spec_.field == Field::AddImmediate) return add_immediate();
  if (spec_.field == Field::Wide || (spec_.field == Field::Moved && operand_.target)) return wide_immediate();
  if (operand_.target) return Fit::WrongValue;
  if (spec_.field == Field::ShiftedByte || spec_.field == Field::ByteAndOnes) return byte_immediate();
  if (operand_.shift != Shift::None) return Fit::WrongKind;

  const u32 value = operand_.number;
  const u32 bits = element_bits();
  const bool is_bit = in_range(0, bits - 1);
  switch (spec_.field) {
  case Field::Number: return put(in_range(0, low_ones(spec_.count)), value << spec_.position);
  case Field::Zero: return put(in_range(0, 0), 0);
  case Field::BitNumber: return put(is_bit, value << spec_.position);
  case Field::TestedBit: return put(is_bit, (value >> 5) << 31 | (value & 31) << 19);
  case Field::Logical:
  case Field::InvertedLogical: {
    const std::optional<u64> wanted = pattern();
    const auto fields =
        wanted ? logical_immediate(spec_.field == Field::Logical ? *wanted : ~*wanted, size_) : std::nullopt;
    return put(fields.has_value(), fields.value_or(0) << 10);
  }
  case Field::Moved: return moved_immediate(false);
  case Field::InvertedMoved: return moved_immediate(true);
  case Field::LeftShift: return put(is_bit, (-value & (bits - 1)) << 16 | (bits - 1 - value) << 10);
  case Field::InsertPosition: return put(is_bit, (-value & (bits - 1)) << 16);
  case Field::InsertWidth: return put(in_range(1, field_at(16, 6) == 0 ? bits : field_at(16, 6)), (value - 1) << 10);
  case Field::ExtractWidth: return put(in_range(1, bits - field_at(16, 6)), (field_at(16, 6) + value - 1) << 10);
  case Field::RightShift: return put(in_range(1, bits), (2 * bits - value) << 16);
  case Field::LaneShift: return put(is_bit, (bits + value) << 16);
  case Field::ElementBits: return put(in_range(bits, bits), 0);
  case Field::FractionBits: return put(in_range(1, field_at(31, 1) ? 64 : 32), (64 - value) << 10);
  case Field::ByteMask: {
    constexpr u64 kLowBits = 0x0101010101010101, kGather = 0x0102040810204080;
    const u64 low = operand_.number & kLowBits;
    return put(low * 0xff == static_cast<u64>(operand_.number), split_byte(low * kGather >> 56));
  }
  default: QUERN_UNREACHABLE("not a number's field");
  }
}

Fit OperandEncoder::floating_number() {
  const bool is_integer = operand_.kind == Kind::Immediate && !operand_.target && operand_.shift == Shift::None;
  if (operand_.kind != Kind::Float && !is_integer) return Fit::WrongKind;
  if (spec_.field == Field::FloatZero) return put(operand_.number == 0, 0);
  const std::optional<u32> byte =
      float_immediate(is_integer ? static_cast<double>(operand_.number) : std::bit_cast<double>(operand_.number));
  return put(byte.has_value(), spec_.field == Field::Float ? byte.value_or(0) << 13 : split_byte(byte.value_or(0)));
}

Fit OperandEncoder::word() {
  const bool may_be_number = spec_.vocabulary == Vocabulary::Barrier || spec_.vocabulary == Vocabulary::Prefetch;
  const bool is_number = operand_.kind == Kind::Immediate && !operand_.target && operand_.shift == Shift::None;
  if (operand_.kind == Kind::Word ? operand_.vocabulary != spec_.vocabulary : !(is_number && may_be_number))
    return Fit::WrongKind;
  const u32 value = operand_.number;
  if (spec_.field == Field::Word) return put(in_range(0, low_ones(spec_.count)), value << spec_.position);
  return put(value < static_cast<u32>(Condition::Al), (value ^ 1) << spec_.position);
}

// Without a target, the number is the distance.
Fit OperandEncoder::place() {
  if (operand_.kind != Kind::Immediate || operand_.shift != Shift::None) return Fit::WrongKind;
  if (operand_.specifier != Specifier::None) {
    const Use use = spec_.field == Field::Page      ? Use::Page
                    : spec_.field == Field::Near    ? Use::Near
                    : spec_.field == Field::Literal ? Use::Literal
                                                    : Use::Count;
    return relocate(relocation_for(operand_.specifier, use));
  }
  if (operand_.target) return relocate(plain_relocation(spec_.field));
  const object::RelocationInfo& info = object::aarch64_relocation(plain_relocation(spec_.field));
  info.write_instruction(reinterpret_cast<u8*>(&bits_.word), operand_.number);
  return put(info.fits(operand_.number) && (operand_.number & low_ones(info.shift)) == 0, 0);
}

Fit OperandEncoder::single_address() {
  const u32 scale = log2_element_bytes(width());
  if (operand_.indexing != Indexing::Offset) {
    if (spec_.field != Field::Address || operand_.index != Reg::None || operand_.target) return Fit::WrongKind;
    return put(in_range(-256, 255),
               (operand_.number & 0x1ff) << 12 | (operand_.indexing == Indexing::Pre ? kPreIndex : kPostIndex));
  }
  if (operand_.target) return relocate(relocation_for(operand_.specifier, static_cast<Use>(scale)), kScaledOffset);
  if (operand_.index == Reg::None)
    return put(is_offset(operand_.number, 1 << scale), offset_bits(operand_.number, scale));

  const Shift shift = operand_.shift == Shift::None || operand_.shift == Shift::Lsl ? Shift::Uxtx : operand_.shift;
  const u32 option = static_cast<u32>(shift) & 7;
  const bool has_index_size = operand_.size == Size::None || operand_.size == (option & 1 ? Size::B64 : Size::B32);
  if (shift < Shift::Uxtb || !(option & 2) || !has_index_size || !is_gpr_or_zero(operand_.index)) return Fit::WrongKind;
  const bool is_scaled = scale == 0 ? operand_.states_zero_amount : operand_.amount != 0;
  return put(operand_.amount == 0 || operand_.amount == scale,
             kRegisterOffset | number_of(operand_.index) << 16 | option << 13 | u32{is_scaled} << 12);
}

Fit OperandEncoder::address() {
  if (operand_.kind != Kind::Memory || !is_gpr(operand_.reg)) return Fit::WrongKind;
  bits_.word |= register_bits();
  if (spec_.field <= Field::PrefetchAddress) return single_address();
  if (operand_.target) return Fit::WrongValue;
  const Indexing indexing = operand_.indexing;
  const i64 bytes = bytes_of(width());
  if (spec_.field == Field::Advancing && indexing == Indexing::Post) {
    constexpr u32 kAdvances = 1u << 23;
    if (operand_.index == Reg::None) return put(operand_.number == spec_.count * bytes, kAdvances | 31 << 16);
    return put(operand_.index < Reg::Sp && operand_.size != Size::B32, kAdvances | number_of(operand_.index) << 16);
  }
  if (operand_.index != Reg::None || (indexing != Indexing::Offset && spec_.field != Field::PairAddress))
    return Fit::WrongKind;
  if (spec_.field == Field::Unscaled) return put(in_range(-256, 255), (operand_.number & 0x1ff) << 12);
  if (spec_.field >= Field::Base) return put(operand_.number == 0, 0);
  const u32 mode = spec_.field == Field::PairOffset ? 0
                   : indexing == Indexing::Post     ? 1
                   : indexing == Indexing::Pre      ? 3
                                                    : 2;
  const u32 scale = log2_element_bytes(width());
  const i64 scaled = operand_.number >> scale;
  return put(scaled * bytes == operand_.number && scaled >= -64 && scaled < 64, mode << 23 | (scaled & 0x7f) << 15);
}

Fit OperandEncoder::encode() {
  const Field field = spec_.field;
  if (field == Field::None) return operand_.kind == Kind::None ? Fit::Fits : Fit::WrongKind;
  if (field <= Field::VectorTwice) return plain_register();
  if (field <= Field::Extended) return modified_register();
  if (field <= Field::LaneList) return lanes();
  if (field <= Field::ByteMask) return number();
  if (field <= Field::FloatZero) return floating_number();
  if (field <= Field::InvertedCondition) return word();
  return is_place(field) ? place() : address();
}

}  // namespace

// A pattern repeats an element of 2 to 64 bits, which is a rotated run of ones.
std::optional<u32> logical_immediate(u64 value, Size size) {
  if (size != Size::B64) value = static_cast<u32>(value) * u64{0x100000001};
  if (value == 0 || ~value == 0) return std::nullopt;
  // Rotate so that a run starts at the bottom. Then the zeros at the top are the rest of the element.
  const int rotation = std::countr_zero(value & (value + 1)) & 63;
  const u64 upright = std::rotr(value, rotation);
  const int ones = std::countr_one(upright);
  const int element = ones + std::countl_zero(upright);
  if (std::rotr(value, element) != value) return std::nullopt;
  return u32{element == 64} << 12 | (-rotation & (element - 1)) << 6 | ((-2 * element | (ones - 1)) & 63);
}

// A sign, an exponent from -3 to 4, and four bits of fraction.
std::optional<u32> float_immediate(double value) {
  const u64 bits = std::bit_cast<u64>(value);
  const u32 exponent = bits >> 52 & 0x7ff;
  if ((bits & low_ones(48)) != 0 || exponent < 1023 - 3 || exponent > 1023 + 4) return std::nullopt;
  return (bits >> 63) << 7 | (bits >> 48 & 0x7f);
}

u32 plain_relocation(Field field) {
  constexpr u16 kRelocations[] = {R_AARCH64_JUMP26,          R_AARCH64_CALL26,       R_AARCH64_CONDBR19,
                                  R_AARCH64_TSTBR14,         R_AARCH64_LD_PREL_LO19, R_AARCH64_ADR_PREL_LO21,
                                  R_AARCH64_ADR_PREL_PG_HI21};
  return kRelocations[static_cast<u32>(field) - static_cast<u32>(Field::Jump)];
}

Fit encode_operand(const OperandSpec& spec, const Operand& operand, Size size, Bits& bits) {
  return OperandEncoder(spec, operand, size, bits).encode();
}

Encoding encode(const Instruction& instruction) {
  Encoding encoding;
  const Size first_size = instruction.operands[0].size;
  for (const Row& row : rows_of(instruction.mnemonic)) {
    u32 sizes = row.sizes.bits;
    // The first register usually tells the size.
    const bool is_told = first_size != Size::None && row.operands[0].width == Width::Same;
    const Size stated = instruction.size != Size::None ? instruction.size : is_told ? first_size : Size::None;
    if (stated != Size::None && !row.is_unsized()) sizes &= 1u << static_cast<u32>(stated);
    for (; sizes != 0; sizes &= sizes - 1) {
      const auto size = static_cast<Size>(std::countr_zero(sizes));
      Bits bits{opcode_at(row, size)};
      Fit fit = Fit::Fits;
      int rejected = -1;
      for (u32 i = 0; i < kMaxOperands && fit != Fit::WrongKind; ++i) {
        fit = encode_operand(row.operands[i], instruction.operands[i], size, bits);
        if (fit == Fit::WrongValue && rejected < 0) rejected = static_cast<int>(i);
        if (row.operands[i].field == Field::None) break;
      }
      if (fit == Fit::WrongKind) continue;
      if (rejected < 0) return {&row, size, bits, encoding.rejected_value};
      encoding.rejected_value = rejected;
    }
  }
  return encoding;
}

}  // namespace quern::mc::aarch64
