// The text of an instruction, in the forms that GNU as reads back to the same bytes.
#include "mc/x86_64/printer.h"

#include "base/format.h"
#include "mc/text.h"
#include "mc/x86_64/machine.h"
#include "mc/x86_64/registers.h"

namespace quern::mc::x86_64 {
namespace {

using namespace row_flags;
using Kind = Operand::Kind;

// Whether some operand shows the size without a suffix.
bool operands_show_size(const Instruction& instruction, const Row& row, Size size) {
  for (u32 i = 0; i < 4; ++i) {
    const Width width = row.operands[i].register_width;
    if (instruction.operands[i].kind != Kind::Register) continue;
    if (width == Width::Same || (width == Width::Half && size == Size::B512)) return true;
  }
  return instruction.broadcast != 0 || instruction.index_size != Size::None;
}

bool uses_vector_registers(const Row& row) {
  return std::any_of(row.operands.begin(), row.operands.end(),
                     [](const OperandSpec& spec) { return spec.accepts(OperandType::Vector); });
}

}  // namespace

std::string_view att_suffix(const Row& row, Size size) {
  // In the order of Size.
  constexpr std::string_view kPlain[] = {"", "b", "w", "l", "q", "x", "y", "z", "t"};
  if (row.has(RealSuffix) && size != Size::B80) return size == Size::B32 ? "s" : "l";
  if (row.has(IntegerSuffix) && size == Size::B16) return "s";
  return kPlain[static_cast<u32>(size)];
}

void Printer::instruction(const Instruction& instruction, const Row& row, Size size) {
  prefixes(instruction, row);
  if (is_intel_) {
    intel_mnemonic(instruction, row, size);
  } else {
    att_mnemonic(instruction, row, size);
  }

  // The operands' numbers in Intel's order, with the rounding mode after the last vector register.
  constexpr u32 kRoundingItem = 4;
  u32 items[5];
  u32 count = 0;
  for (; count < 4 && instruction.operands[count].kind != Kind::None; ++count) items[count] = count;
  if (instruction.rounding != VectorRounding::None) {
    u32 place = count++;
    for (; !is_vector(instruction.operands[place - 1].reg); --place) items[place] = items[place - 1];
    items[place] = kRoundingItem;
  }
  if (!is_intel_ && instruction.mnemonic != Mnemonic::Enter) std::reverse(items, items + count);

  for (u32 i = 0; i < count; ++i) {
    out_ += i == 0 ? "\t" : ", ";
    if (items[i] == kRoundingItem) {
      append_format(out_, "{{{}}}", kRoundingNames[static_cast<u32>(instruction.rounding)]);
    } else {
      decorated_operand(instruction, row, size, items[i]);
    }
  }
}

void Printer::prefixes(const Instruction& instruction, const Row& row) {
  // In the order of Space, DisplacementWidth and Direction.
  constexpr std::string_view kSpaces[] = {"", "{vex} ", "{vex3} ", "{evex} "};
  constexpr std::string_view kWidths[] = {"", "{disp8} ", "{disp32} "};
  constexpr std::string_view kDirections[] = {"", "{load} ", "{store} "};
  out_ += kSpaces[static_cast<u32>(instruction.space)];
  out_ += kWidths[static_cast<u32>(instruction.displacement_width)];
  out_ += kDirections[static_cast<u32>(instruction.direction)];
  if (instruction.data16) out_ += "data16 ";
  if (instruction.rex & 8) out_ += "rex64 ";
  if (instruction.address32 &&
      std::none_of(instruction.operands.begin(), instruction.operands.end(), [](const Operand& operand) {
        return operand.memory.base != Reg::None || operand.memory.index != Reg::None;
      })) {
    out_ += "addr32 ";
  }
  if (instruction.segment == Reg::Ds && row.has(Indirect)) {
    out_ += "notrack ";
  } else if (instruction.segment != Reg::None) {
    append_register(out_, instruction.segment, Size::None);
    out_ += ' ';
  }
  if (instruction.prefix == Prefix::Lock) out_ += "lock ";
  if (instruction.prefix == Prefix::Rep) out_ += "rep ";
  if (instruction.prefix == Prefix::Repne)
    out_ += row.has(Default64) || row.find(Role::Relative) >= 0 ? "bnd " : "repne ";
}

void Printer::att_mnemonic(const Instruction& instruction, const Row& row, Size size) {
  const Mnemonic mnemonic = row.has(AttReversed) ? att_reversed(instruction.mnemonic) : instruction.mnemonic;
  for (const AttName& renamed : kAttNames) {
    if (renamed.mnemonic != mnemonic) continue;
    out_ += renamed.name;
    return;
  }
  if (mnemonic == Mnemonic::Movzx || mnemonic == Mnemonic::Movsx) {
    out_ += name_of(mnemonic).substr(0, 4);
    out_ += att_suffix(row, value_size(row.operands[1], size));
  } else {
    out_ += name_of(mnemonic);
  }
  if (row.has(NoSuffix) || mnemonic == Mnemonic::Movsxd) return;
  if (!uses_vector_registers(row) || !operands_show_size(instruction, row, size)) out_ += att_suffix(row, size);
}

void Printer::intel_mnemonic(const Instruction& instruction, const Row& row, Size size) {
  out_ += name_of(instruction.mnemonic);
  const Kind first = instruction.operands[0].kind;
  if (first == Kind::None ||
      (instruction.mnemonic == Mnemonic::Push && size == Size::B16 && first != Kind::Memory &&
       !is_gpr(instruction.operands[0].reg)) ||
      (instruction.mnemonic == Mnemonic::Pop && size == Size::B16 && row.operands[0].role == Role::Implicit)) {
    out_ += size == Size::B32 ? "d" : att_suffix(row, size);
  }
}

void Printer::decorated_operand(const Instruction& instruction, const Row& row, Size size, u32 index) {
  Operand sized = instruction.operands[index];
  const OperandSpec& spec = row.operands[index];
  const bool is_memory = sized.kind == Kind::Memory;
  const bool is_element = is_memory && (instruction.broadcast != 0 || is_vector(sized.memory.index));
  sized.size = is_element  ? size_of_bytes(row.element_bytes())
               : is_memory ? value_size(spec, size)
                           : register_size(spec, size);
  if (row.has(Indirect) && !is_intel_) out_ += '*';
  operand(sized, instruction.address32 ? Size::B32 : Size::B64, register_size(spec, size));
  if (is_memory && instruction.broadcast != 0) {
    append_format(out_, "{{1to{}}}", bytes_of(value_size(spec, size)) / row.element_bytes());
  }
  if (index != 0 || instruction.mask == 0) return;
  out_ += '{';
  reg(Reg::K0 + instruction.mask, Size::None);
  out_ += instruction.zeroing ? "}{z}" : "}";
}

void Printer::operand(const Operand& operand, Size address_size, Size index_size) {
  if (!is_vector(operand.memory.index)) index_size = address_size;
  switch (operand.kind) {
  case Kind::None: return;
  case Kind::Register: return reg(operand.reg, operand.size);
  case Kind::Branch: return value(operand);
  case Kind::Immediate: out_ += !is_intel_ ? "$" : operand.memory.target ? "OFFSET FLAT:" : ""; return value(operand);
  case Kind::Memory:
    if (is_intel_ && operand.size != Size::None) {
      out_ += intel_size_name(operand.size);
      out_ += " PTR ";
    }
    if (operand.memory.segment != Reg::None) {
      reg(operand.memory.segment, Size::None);
      out_ += ':';
    }
    return is_intel_ ? intel_address(operand, address_size, index_size)
                     : att_address(operand, address_size, index_size);
  }
}

void Printer::reg(Reg reg, Size size) {
  if (!is_intel_) out_ += '%';
  append_register(out_, reg, size);
}

void Printer::number(i64 value) {
  if (hexadecimal_ && (value < -9 || value > 9)) return append_format(out_, "{:#x}", value);
  append_number(out_, value);
}

void Printer::value(const Operand& operand) {
  if (!operand.memory.target) return number(operand.number);
  speller_->print(out_, operand.memory.target);
  if (operand.memory.modifier != Modifier::None) {
    out_ += '@';
    out_ += name_of(operand.memory.modifier);
  }
  append_addend(out_, operand.number);
}

void Printer::att_address(const Operand& operand, Size address_size, Size index_size) {
  const Mem& memory = operand.memory;
  if (memory.target || operand.number != 0 || memory.base == Reg::None) value(operand);
  if (memory.base == Reg::None && memory.index == Reg::None) return;
  out_ += '(';
  if (memory.base != Reg::None) reg(memory.base, address_size);
  if (memory.index != Reg::None) {
    out_ += ',';
    reg(memory.index, index_size);
    out_ += {',', static_cast<char>('0' + memory.scale)};
  }
  out_ += ')';
}

void Printer::intel_address(const Operand& operand, Size address_size, Size index_size) {
  const Mem& memory = operand.memory;
  const bool has_registers = memory.base != Reg::None || memory.index != Reg::None;
  if (!has_registers && !memory.target && memory.segment == Reg::None) out_ += "ds:";
  if (memory.target || !has_registers) value(operand);
  if (!has_registers) return;
  out_ += '[';
  if (memory.base != Reg::None) reg(memory.base, address_size);
  if (memory.index != Reg::None) {
    if (memory.base != Reg::None) out_ += '+';
    reg(memory.index, index_size);
    out_ += {'*', static_cast<char>('0' + memory.scale)};
  }
  if (!memory.target && operand.number != 0) {
    if (operand.number > 0) out_ += '+';
    number(operand.number);
  }
  out_ += ']';
}

}  // namespace quern::mc::x86_64
