// The text of each kind of operand.
#include "mc/aarch64/printer.h"

#include "base/format.h"
#include "mc/aarch64/names.h"
#include "mc/text.h"

namespace quern::mc::aarch64 {
namespace {

using Kind = Operand::Kind;

bool extends_word(Shift shift) { return shift >= Shift::Uxtb && shift != Shift::Uxtx && shift != Shift::Sxtx; }

bool is_pattern(Field field) {
  return field == Field::Logical || field == Field::InvertedLogical || field == Field::ByteMask;
}

}  // namespace

void Printer::instruction(const Instruction& instruction, const Row& row, Size size) {
  u32 first = 0;
  if (instruction.mnemonic == Mnemonic::BCond) {
    out_ += "b.";
    operand(instruction.operands[first++]);
  } else {
    out_ += name_of(instruction.mnemonic);
  }
  for (u32 i = first; i < kMaxOperands && row.operands[i].field != Field::None; ++i) {
    out_ += i == first ? "\t" : ", ";
    Operand sized = instruction.operands[i];
    if (sized.size == Size::None)
      sized.size = extends_word(sized.shift) ? Size::B32 : size_of(row.operands[i].width, size);
    if (sized.kind == Kind::Immediate && is_pattern(row.operands[i].field) && size == Size::B32)
      sized.number &= UINT32_MAX;
    operand(sized, row.operands[i].field);
  }
}

void Printer::operand(const Operand& operand, Field field) {
  switch (operand.kind) {
  case Kind::None: return;
  case Kind::Register: append_register(out_, operand.reg, operand.size); return shift(operand);
  case Kind::Lane:
    append_register(out_, operand.reg, Size::None);
    return append_format(out_, ".{}[{}]", name_of(operand.size), operand.number);
  case Kind::List:
  case Kind::LaneList: return list(operand);
  case Kind::Immediate: value(operand, field); return shift(operand);
  case Kind::Float: return append_format(out_, "#{:#}", std::bit_cast<double>(operand.number));
  case Kind::Word:
    if (!append_word(out_, operand.vocabulary, operand.number)) value(operand, field);
    return;
  case Kind::Memory: return address(operand);
  }
}

void Printer::value(const Operand& operand, Field field) {
  constexpr i64 kLargestDecimal = 0xffff;
  if (operand.target) {
    if (operand.specifier != Specifier::None) append_format(out_, ":{}:", name_of(operand.specifier));
    speller_->print(out_, operand.target);
    return append_addend(out_, operand.number);
  }
  if (address_ && is_place(field))
    return append_format(out_, "{:#x}", (field == Field::Page ? *address_ & ~u64{0xfff} : *address_) + operand.number);
  if (field != Field::None) out_ += '#';
  if (is_pattern(field) || (field != Field::None && operand.number > kLargestDecimal))
    return append_format(out_, "{:#x}", static_cast<u64>(operand.number));
  append_number(out_, operand.number);
}

void Printer::shift(const Operand& operand) {
  if (operand.shift == Shift::None) return;
  out_.append(", ").append(name_of(operand.shift));
  if (operand.amount == 0 && operand.shift >= Shift::Uxtb && !operand.states_zero_amount) return;
  out_ += " #";
  append_number(out_, operand.amount);
}

void Printer::list(const Operand& operand) {
  for (u32 i = 0; i < operand.count; ++i)
    append_format(out_, "{}v{}.{}", i == 0 ? "{" : ", ", (number_of(operand.reg) + i) % 32, name_of(operand.size));
  out_ += '}';
  if (operand.kind == Kind::LaneList) append_format(out_, "[{}]", operand.number);
}

void Printer::address(const Operand& operand) {
  out_ += '[';
  append_register(out_, operand.reg, Size::B64);
  if (operand.indexing == Indexing::Post) out_ += ']';
  if (operand.index != Reg::None) {
    out_ += ", ";
    append_register(out_, operand.index, extends_word(operand.shift) ? Size::B32 : Size::B64);
    shift(operand);
  } else if (operand.number != 0 || operand.target || operand.indexing != Indexing::Offset) {
    out_ += ", ";
    value(operand, Field::Address);
  }
  if (operand.indexing != Indexing::Post) out_ += operand.indexing == Indexing::Pre ? "]!" : "]";
}

}  // namespace quern::mc::aarch64
