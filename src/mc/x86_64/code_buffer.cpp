// The compiler's way into the instruction table. A common instruction costs one look-up of its form and a few stores;
// everything else, and all text, goes through the general encoder or the printer.
#include "mc/x86_64/code_buffer.h"

#include "base/format.h"
#include "mc/x86_64/encoder.h"
#include "mc/x86_64/machine.h"
#include "mc/x86_64/printer.h"
#include "mc/x86_64/registers.h"
#include "object/elf.h"

namespace quern::mc::x86_64 {
namespace {

using Shape = Form::Shape;

// Based on a register, or a symbol or label relative to rip. No form with a vector index has a shortcut.
[[gnu::always_inline]] inline bool is_plain(const Mem& memory) {
  if (memory.segment != Reg::None) return false;
  return memory.target ? memory.base == Reg::Rip && memory.modifier == Modifier::None : is_gpr(memory.base);
}

// ah to bh and xmm16 to xmm31 have this bit.
bool is_plain(Reg reg) { return !(static_cast<u32>(reg) & 16); }

i64 truncate(Imm immediate, Size size) {
  switch (size) {
  case Size::B8: return static_cast<i8>(immediate.value);
  case Size::B16: return static_cast<i16>(immediate.value);
  case Size::B32: return static_cast<i32>(immediate.value);
  default: return immediate.value;
  }
}

[[gnu::always_inline]] inline u8* put_head(u8* out, const Form& form, u32 rex) {
  store(out, form.prefixes);
  return put_rex_and_opcode(out + form.prefix_length, form, form.rex | rex);
}

u8* put_immediate(u8* out, const Form& form, i64 value) {
  store(out, value);
  return out + form.immediate_length;
}

[[noreturn]] void refuse(const Instruction& instruction, const char* reason) {
  std::string text =
      format("{}: {} at {} bytes with", reason, name_of(instruction.mnemonic), bytes_of(instruction.size));
  for (Operand operand : instruction.operands) {
    operand.memory.target = {};
    text += ' ';
    Printer(Syntax::Intel, nullptr, text).operand(operand);
  }
  QUERN_UNREACHABLE(text.c_str());
}

}  // namespace

CodeBuffer::CodeBuffer(const OutputOptions& options) : FunctionBuffer(options), forms_(std::make_unique<FormCache>()) {
  static_assert(kRoom >= kEncodingRoom);
}

CodeBuffer::~CodeBuffer() = default;

// The operands are built here, so that the shortcuts need no room for them.
template <class... Operands>
[[gnu::noinline]] void CodeBuffer::emit_slowly(Mnemonic mnemonic, Size size, const Operands&... operands) {
  emit({.mnemonic = mnemonic, .size = size, .operands = {Operand(operands)...}});
}

[[gnu::noinline]] u8* CodeBuffer::put_relative(u8* out, u32 reg_field, const Mem& memory, const Form& form) {
  *out++ = reg_field << 3 | 5;
  add_field(out - cursor_, R_X86_64_PC32, memory.target, i64{memory.displacement} - 4 - form.immediate_length);
  store(out, i32{0});
  return out + 4;
}

[[gnu::always_inline]] inline u8* CodeBuffer::put_memory(u8* out, u32 reg_field, const Mem& memory, const Form& form) {
  if (memory.target) return put_relative(out, reg_field, memory, form);
  return put_based(out, reg_field, memory, memory.displacement,
                   shortest_displacement(memory.base, memory.displacement));
}

// Null if the instruction must take the slow path whatever its form.
[[gnu::always_inline]] inline const Form* CodeBuffer::shortcut(u64 key) {
  return cursor_ < limit_ ? &forms_->find(key) : nullptr;
}

[[gnu::always_inline]] inline bool CodeBuffer::try_registers(u64 key, Reg first, Reg second) {
  const Form* form = is_plain(first) && is_plain(second) ? shortcut(key) : nullptr;
  if (!form || (form->shape != Shape::RegRm && form->shape != Shape::RmReg)) return false;
  const bool is_load = form->shape == Shape::RegRm;
  const u32 rex = rex_for(first, is_load ? kRexR : kRexB, form->byte_operands & 1) |
                  rex_for(second, is_load ? kRexB : kRexR, form->byte_operands & 2);
  cursor_ = put_direct(put_head(cursor_, *form, rex), low_bits(is_load ? first : second), is_load ? second : first);
  return true;
}

[[gnu::always_inline]] inline bool CodeBuffer::try_memory(u64 key, Reg reg, u32 reg_index, const Mem& memory) {
  const Form* form = is_plain(reg) && is_plain(memory) ? shortcut(key) : nullptr;
  if (!form || form->shape != (reg_index == 0 ? Shape::RegRm : Shape::RmReg)) return false;
  const u32 rex = rex_for(reg, kRexR, form->byte_operands >> reg_index & 1) | rex_for(memory);
  cursor_ = put_memory(put_head(cursor_, *form, rex), low_bits(reg), memory, *form);
  return true;
}

// Also for a register alone, whose form has no immediate.
[[gnu::always_inline]] inline bool CodeBuffer::try_register_immediate(u64 key, Reg reg, i64 value) {
  const Form* form = is_plain(reg) ? shortcut(key) : nullptr;
  if (!form || (form->shape != Shape::Rm && form->shape != Shape::Opcode && form->shape != Shape::Bare)) return false;
  u8* out = put_head(cursor_, *form, rex_for(reg, kRexB, form->byte_operands & 1));
  if (form->shape == Shape::Rm) out = put_direct(out, form->digit, reg);
  if (form->shape == Shape::Opcode) out[-1] += low_bits(reg);
  cursor_ = put_immediate(out, *form, value);
  return true;
}

void CodeBuffer::emit(Mnemonic mnemonic, Size size) {
  const Form* form = shortcut(FormKey::head(mnemonic, size));
  if (!form || form->shape != Shape::Bare) return emit_slowly(mnemonic, size);
  cursor_ = put_head(cursor_, *form, 0);
}

void CodeBuffer::emit(Mnemonic mnemonic, Size size, Reg operand) {
  const u64 key = FormKey::head(mnemonic, size) | FormKey::operand(0, type_of(operand));
  if (!try_register_immediate(key, operand, 0)) emit_slowly(mnemonic, size, operand);
}

void CodeBuffer::emit(Mnemonic mnemonic, Size size, Reg destination, Reg source) {
  const u64 key =
      FormKey::head(mnemonic, size) | FormKey::operand(0, type_of(destination)) | FormKey::operand(1, type_of(source));
  if (!try_registers(key, destination, source)) emit_slowly(mnemonic, size, destination, source);
}

void CodeBuffer::emit(Mnemonic mnemonic, Size size, Reg destination, const Mem& source) {
  const u64 key = FormKey::head(mnemonic, size) | FormKey::operand(0, type_of(destination)) |
                  FormKey::operand(1, OperandType::Memory);
  if (!try_memory(key, destination, 0, source)) emit_slowly(mnemonic, size, destination, source);
}

void CodeBuffer::emit(Mnemonic mnemonic, Size size, const Mem& destination, Reg source) {
  const u64 key =
      FormKey::head(mnemonic, size) | FormKey::operand(0, OperandType::Memory) | FormKey::operand(1, type_of(source));
  if (!try_memory(key, source, 1, destination)) emit_slowly(mnemonic, size, destination, source);
}

void CodeBuffer::emit(Mnemonic mnemonic, Size size, Reg destination, Imm source) {
  const Imm value{truncate(source, size)};
  const u64 key =
      FormKey::head(mnemonic, size) | FormKey::operand(0, type_of(destination)) | FormKey::operand(1, type_of(value));
  if (!try_register_immediate(key, destination, value.value)) emit_slowly(mnemonic, size, destination, value);
}

void CodeBuffer::emit(Mnemonic mnemonic, Size size, const Mem& destination, Imm source) {
  const Imm value{truncate(source, size)};
  const u64 key =
      FormKey::head(mnemonic, size) | FormKey::operand(0, OperandType::Memory) | FormKey::operand(1, type_of(value));
  const Form* form = is_plain(destination) ? shortcut(key) : nullptr;
  if (!form || form->shape != Shape::Rm) return emit_slowly(mnemonic, size, destination, value);
  cursor_ = put_immediate(put_memory(put_head(cursor_, *form, rex_for(destination)), form->digit, destination, *form),
                          *form, value.value);
}

void CodeBuffer::extend(Mnemonic mnemonic, Size to, Size from, Reg destination, Reg source) {
  const u64 key = FormKey::head(mnemonic, to) | FormKey::operand(0, type_of(destination)) |
                  FormKey::operand(1, type_of(source), from);
  if (!try_registers(key, destination, source)) emit_slowly(mnemonic, to, destination, Operand(source, from));
}

void CodeBuffer::extend(Mnemonic mnemonic, Size to, Size from, Reg destination, const Mem& source) {
  const u64 key = FormKey::head(mnemonic, to) | FormKey::operand(0, type_of(destination)) |
                  FormKey::operand(1, OperandType::Memory, from);
  if (!try_memory(key, destination, 0, source)) emit_slowly(mnemonic, to, destination, Operand(source, from));
}

void CodeBuffer::emit(Mnemonic mnemonic, Size size, const Operand& first, const Operand& second, const Operand& third) {
  Instruction instruction{.mnemonic = mnemonic, .size = size, .operands = {first, second, third}};
  for (Operand& operand : instruction.operands) {
    if (operand.kind == Operand::Kind::Immediate && !operand.memory.target)
      operand.number = truncate({operand.number}, size);
  }
  emit(instruction);
}

void CodeBuffer::prefix(Prefix prefix) {
  pending_prefix_ = prefix;
  limit_ = nullptr;
}

void CodeBuffer::emit(const Instruction& instruction) {
  if (pending_prefix_ != Prefix::None) [[unlikely]] {
    Instruction prefixed = instruction;
    prefixed.prefix = std::exchange(pending_prefix_, Prefix::None);
    return emit(prefixed);
  }
  const Form& form = forms_->find(instruction);
  if (!form.row) refuse(instruction, "no such instruction");
  if (is_text_) print_line(instruction, form);
  if (cursor_ >= limit_) make_room();
  const Encoding encoding = encode(instruction, form, cursor_);
  if (encoding.error) refuse(instruction, encoding.error);
  for (const Field& field : std::span(encoding.fields, encoding.field_count)) {
    add_field(field.offset, field.relocation, field.target, field.addend);
  }
  cursor_ += encoding.length;
}

void CodeBuffer::print_line(const Instruction& instruction, const Form& form) {
  // Intel syntax has no way to name a symbol called `rax` or `offset`.
  const bool needs_att =
      options_.syntax == Syntax::Intel &&
      std::any_of(instruction.operands.begin(), instruction.operands.end(), [&](const Operand& operand) {
        const Target target = operand.memory.target;
        return target && !target.is_label() && is_intel_keyword(options_.names->name(target.symbol()));
      });
  text_ += needs_att ? "\t.att_syntax\n\t" : "\t";
  Printer(needs_att ? Syntax::Att : options_.syntax, this, text_).instruction(instruction, *form.row, form.size);
  text_ += needs_att ? "\n\t.intel_syntax noprefix\n" : "\n";
}

void CodeBuffer::print(std::string& out, const Operand& operand) const {
  Printer(options_.syntax, this, out).operand(operand);
}

void CodeBuffer::print_branch(Mnemonic mnemonic, Label target) {
  const Instruction instruction{.mnemonic = mnemonic, .operands = {Operand::branch_to(target)}};
  print_line(instruction, forms_->find(instruction));
}

void CodeBuffer::branch(u8 condition, Mnemonic mnemonic, Label target) {
  add_branch(branch_fragment(condition), target);
  if (is_text_) [[unlikely]] {
    print_branch(mnemonic, target);
  }
}

void CodeBuffer::jump(Label target) { branch(kAlways, Mnemonic::Jmp, target); }

void CodeBuffer::jump_if(Condition condition, Label target) {
  branch(static_cast<u8>(condition), jcc(condition), target);
}

void CodeBuffer::branch_to_symbol(Mnemonic mnemonic, SymbolId function) {
  const Form* form = shortcut(FormKey::head(mnemonic, Size::None) | FormKey::operand(0, OperandType::Branch));
  if (!form) {
    // An assembler would shorten a jump to a nearby function, which a function on its own cannot know about.
    const auto width = mnemonic == Mnemonic::Jmp ? DisplacementWidth::Long : DisplacementWidth::Shortest;
    return emit({.mnemonic = mnemonic,
                 .operands = {Operand::branch_to(function, 0, Modifier::Plt)},
                 .displacement_width = width});
  }
  cursor_ = put_head(cursor_, *form, 0);
  add_field(0, R_X86_64_PLT32, function, -4);
  store(cursor_, i32{0});
  cursor_ += 4;
}

void CodeBuffer::call(SymbolId function) { branch_to_symbol(Mnemonic::Call, function); }

void CodeBuffer::tail_call(SymbolId function) { branch_to_symbol(Mnemonic::Jmp, function); }

// "ELF Handling For Thread-Local Storage", section 4.1.6: prefixes pad the general sequence to 16 bytes.
void CodeBuffer::call_tls_get_addr(SymbolId variable, Modifier model, SymbolId tls_get_addr) {
  const bool is_padded = model == Modifier::TlsGd;
  emit({.mnemonic = Mnemonic::Lea,
        .size = Size::B64,
        .operands = {Reg::Rdi, rip(variable, 0, model)},
        .data16 = is_padded});
  if (is_padded) {
    if (is_text_) text_ += "\t.value\t0x6666\n\trex64\n";
    make_room();
    for (const u8 byte : {0x66, 0x66, 0x48}) *cursor_++ = byte;
  }
  call(tls_get_addr);
}

}  // namespace quern::mc::x86_64
