// The compiler's way into the instruction table. The first use of a mnemonic with some kinds of operands goes through
// the general encoder and leaves a Form; later ones cost a look-up and a few multiplications. Text is always slow.
#include "mc/aarch64/code_buffer.h"

#include "base/format.h"
#include "mc/aarch64/encoder.h"
#include "mc/aarch64/printer.h"
#include "object/elf.h"

namespace quern::mc::aarch64 {

struct Form {
  u32 key = 0;
  u32 word = 0;             // with the operands zero
  u32 multipliers[4] = {};  // put the number of each leading register into its fields
  OperandSpec last;         // the operand after those
  Size size = Size::None;
  u8 scale = 0;  // of a single load or store
};

namespace {

using Kind = Operand::Kind;

constexpr u32 kFormBits = 9;
// How far each kind of branch reaches from its end, in both directions.
constexpr u32 kJumpReach = (1 << 27) - 4, kBranchReach = (1 << 20) - 4, kTestReach = (1 << 15) - 4;

// What the choice of a row can depend on, apart from values: 1 to 4 for a register.
[[gnu::always_inline]] inline u32 class_of(Reg reg) { return reg == Reg::Sp ? 4 : (static_cast<u32>(reg) >> 5) + 1; }

// Operands that are not plain registers get the upper classes.
[[gnu::always_inline]] inline u32 class_of(const Operand& operand) {
  return operand.kind == Kind::Register && operand.shift >= Shift::Uxtb ? 15 : 6 + static_cast<u32>(operand.kind);
}

[[gnu::always_inline]] inline u32 head_key(Mnemonic mnemonic, Size size) {
  static_assert(static_cast<u32>(Mnemonic::Count) < 1 << 10);
  return 1u << 31 | static_cast<u32>(mnemonic) << 21 | static_cast<u32>(size) << 16;
}

template <class... Registers>
[[gnu::always_inline]] inline u32 key_of(Mnemonic mnemonic, Size size, Registers... registers) {
  u32 classes = 0;
  ((classes = classes << 4 | class_of(registers)), ...);
  return head_key(mnemonic, size) | classes;
}

template <class... Registers>
[[gnu::always_inline]] inline u32 word_with(const Form& form, Registers... registers) {
  u32 word = form.word;
  [[maybe_unused]] const u32* multiplier = form.multipliers;
  ((word += number_of(registers) * *multiplier++), ...);
  return word;
}

u32 slot_of(u32 key) { return key * 0x9e3779b1u >> (32 - kFormBits); }

[[noreturn]] void refuse(const Instruction& instruction) {
  std::string text =
      format("no such instruction: {} at {} bytes with", name_of(instruction.mnemonic), bytes_of(instruction.size));
  for (Operand operand : instruction.operands) {
    operand.target = {};
    text += "  ";
    Printer(nullptr, text).operand(operand);
  }
  QUERN_UNREACHABLE(text.c_str());
}

// The 16-bit parts of a value that differ from what a first instruction can fill the register with.
u32 count_parts_unlike(u64 value, u32 parts, u16 filler) {
  u32 count = 0;
  for (u32 i = 0; i < parts; ++i) count += static_cast<u16>(value >> 16 * i) != filler;
  return count;
}

}  // namespace

CodeBuffer::CodeBuffer(const OutputOptions& options)
    : FunctionBuffer(options), forms_(std::make_unique<Form[]>(1 << kFormBits)) {
  QUERN_CHECK(options.arch == Arch::AArch64);
}

CodeBuffer::~CodeBuffer() = default;

// Null if the instruction must take the slow path.
[[gnu::always_inline]] inline const Form* CodeBuffer::shortcut(u32 key) {
  const Form& form = forms_[slot_of(key)];
  return form.key == key && cursor_ < limit_ ? &form : nullptr;
}

[[gnu::always_inline]] inline void CodeBuffer::put(u32 word) {
  u8* const place = cursor_;
  cursor_ = place + sizeof word;
  std::memcpy(place, &word, sizeof word);
}

// Leaves a form under `key`, in which the first `registers` operands are registers. Zero is no key.
void CodeBuffer::emit_and_learn(const Instruction& instruction, u32 key, u32 registers) {
  const Encoding encoding = encode(instruction);
  if (!encoding.row) refuse(instruction);
  if (is_text_) print_line(instruction, *encoding.row, encoding.size);
  if (cursor_ >= limit_) make_room();
  for (const Operand& operand : instruction.operands) {
    if (operand.target) add_field(0, encoding.bits.relocation, operand.target, operand.number);
  }
  put(encoding.bits.word);
  // With another value an earlier row might be the right one.
  if (key == 0 || encoding.rejected_value >= 0) return;

  const OperandSpec* specs = encoding.row->operands;
  Form form{.key = key, .last = specs[registers], .size = encoding.size};
  u32 in_registers = 0;
  for (u32 i = 0; i < registers; ++i) {
    const bool is_twice = specs[i].field == Field::GprTwice || specs[i].field == Field::VectorTwice;
    form.multipliers[i] = 1u << specs[i].position | u32{is_twice} << 16;
    in_registers += number_of(instruction.operands[i].reg) * form.multipliers[i];
  }
  form.word =
      form.last.field == Field::None ? encoding.bits.word - in_registers : opcode_at(*encoding.row, encoding.size);
  form.scale = log2_element_bytes(size_of(form.last.width, form.size));
  forms_[slot_of(key)] = form;
}

// The operands are built here, so that the shortcuts need no room for them.
template <class... Operands>
[[gnu::noinline]] void CodeBuffer::emit_slowly(u32 key, Mnemonic mnemonic, Size size, const Operands&... operands) {
  emit_and_learn({mnemonic, size, {Operand(operands)...}}, key, (u32{std::is_same_v<Operands, Reg>} + ... + 0));
}

template <class... Registers>
[[gnu::always_inline]] inline void CodeBuffer::emit_registers(Mnemonic mnemonic, Size size, Registers... registers) {
  const u32 key = key_of(mnemonic, size, registers...);
  const Form* form = shortcut(key);
  if (!form) return emit_slowly(key, mnemonic, size, registers...);
  put(word_with(*form, registers...));
}

template <class... Registers>
[[gnu::always_inline]] inline void CodeBuffer::emit_with_last(Mnemonic mnemonic, Size size, const Operand& last,
                                                              Registers... registers) {
  const u32 key = key_of(mnemonic, size, registers..., last);
  if (const Form* form = shortcut(key)) {
    Bits bits{word_with(*form, registers...)};
    if (encode_operand(form->last, last, form->size, bits) == Fit::Fits) {
      if (last.target) add_field(0, bits.relocation, last.target, last.number);
      return put(bits.word);
    }
  }
  // A register as the last operand has more classes than the key has room for.
  const bool is_predictable = last.kind != Kind::Register || (last.shift != Shift::None && last.size == Size::None);
  emit_slowly(is_predictable && size != Size::None ? key : 0, mnemonic, size, registers..., last);
}

void CodeBuffer::emit(Mnemonic mnemonic) { emit_registers(mnemonic, Size::None); }

void CodeBuffer::emit(Mnemonic mnemonic, Size size, Reg first) { emit_registers(mnemonic, size, first); }

void CodeBuffer::emit(Mnemonic mnemonic, Size size, Reg first, Reg second) {
  emit_registers(mnemonic, size, first, second);
}

void CodeBuffer::emit(Mnemonic mnemonic, Size size, Reg first, Reg second, Reg third) {
  emit_registers(mnemonic, size, first, second, third);
}

void CodeBuffer::emit(Mnemonic mnemonic, Size size, Reg first, Reg second, Reg third, Reg fourth) {
  emit_registers(mnemonic, size, first, second, third, fourth);
}

void CodeBuffer::emit(Mnemonic mnemonic, Size size, Reg first, const Mem& second) {
  const Form* form = shortcut(key_of(mnemonic, size, first, Operand(Mem{})));
  if (!form || form->last.field != Field::Address || second.index != Reg::None || second.target ||
      second.indexing != Indexing::Offset || !is_offset(second.displacement, 1u << form->scale)) {
    return emit(mnemonic, size, first, Operand(second));
  }
  QUERN_ASSERT(is_gpr(second.base));
  put(form->word | number_of(first) | number_of(second.base) << 5 | offset_bits(second.displacement, form->scale));
}

void CodeBuffer::emit(Mnemonic mnemonic, Size size, Reg first, Imm second) {
  emit_with_last(mnemonic, size, second, first);
}

void CodeBuffer::emit(Mnemonic mnemonic, Size size, Reg first, Reg second, Imm third) {
  emit_with_last(mnemonic, size, third, first, second);
}

[[gnu::noinline]] void CodeBuffer::emit(Mnemonic mnemonic, Size size, Reg first, const Operand& second) {
  emit_with_last(mnemonic, size, second, first);
}

void CodeBuffer::emit(Mnemonic mnemonic, Size size, Reg first, Reg second, const Operand& third) {
  emit_with_last(mnemonic, size, third, first, second);
}

void CodeBuffer::emit(Mnemonic mnemonic, Size size, Reg first, Reg second, Reg third, const Operand& fourth) {
  emit_with_last(mnemonic, size, fourth, first, second, third);
}

void CodeBuffer::emit(Mnemonic mnemonic, Size size, const Operand& first, const Operand& second, const Operand& third,
                      const Operand& fourth) {
  emit({mnemonic, size, {first, second, third, fourth}});
}

void CodeBuffer::emit(const Instruction& instruction) { emit_and_learn(instruction, 0, 0); }

void CodeBuffer::convert(Mnemonic mnemonic, Size to, Size from, Reg destination, Reg source) {
  // No instruction has a first operand of class 0 and a second, so the other size can go there.
  const u32 key = key_of(mnemonic, to, destination, source) | static_cast<u32>(from) << 12;
  if (const Form* form = shortcut(key)) return put(word_with(*form, destination, source));
  emit_and_learn({mnemonic, Size::None, {Operand(destination, to), Operand(source, from)}}, key, 2);
}

void CodeBuffer::load(Size size, Reg destination, const Mem& source) {
  if (is_vector(destination)) return emit(Mnemonic::Ldr, size, destination, source);
  emit(narrowed(Mnemonic::Ldr, size), std::max(size, Size::B32), destination, source);
}

void CodeBuffer::store(Size size, Reg source, const Mem& destination) {
  if (is_vector(source)) return emit(Mnemonic::Str, size, source, destination);
  emit(narrowed(Mnemonic::Str, size), std::max(size, Size::B32), source, destination);
}

void CodeBuffer::load_signed(Size to, Size from, Reg destination, const Mem& source) {
  to = std::max(to, Size::B32);
  if (from == to) return load(to, destination, source);
  emit(from == Size::B8    ? Mnemonic::Ldrsb
       : from == Size::B16 ? Mnemonic::Ldrsh
                           : Mnemonic::Ldrsw,
       to, destination, source);
}

u32 CodeBuffer::move_immediate_length(Size size, u64 value) {
  const u32 parts = size == Size::B64 ? 4 : 2;
  const u32 count = std::min(count_parts_unlike(value, parts, 0), count_parts_unlike(value, parts, 0xffff));
  return count <= 1 || logical_immediate(value, size) ? 1 : count;
}

void CodeBuffer::move_immediate(Size size, Reg destination, u64 value) {
  size = std::max(size, Size::B32);
  const auto move = [&](u64 bits) {
    emit(Mnemonic::Mov, size, destination, Imm{size == Size::B64 ? static_cast<i64>(bits) : static_cast<i32>(bits)});
  };
  if (value <= 0xffff || move_immediate_length(size, value) == 1) return move(value);
  const u32 parts = size == Size::B64 ? 4 : 2;
  const u64 filled = count_parts_unlike(value, parts, 0xffff) < count_parts_unlike(value, parts, 0) ? ~u64{0} : 0;
  bool is_first = true;
  for (u32 shift = 0; shift < 16 * parts; shift += 16) {
    const u64 difference = (value ^ filled) & u64{0xffff} << shift;
    if (difference == 0) continue;
    if (std::exchange(is_first, false)) {
      move(filled ^ difference);
    } else {
      emit(Mnemonic::Movk, size, destination, shifted(Imm{static_cast<u16>(value >> shift)}, Shift::Lsl, shift));
    }
  }
}

void CodeBuffer::print_line(const Instruction& instruction, const Row& row, Size size) {
  text_ += '\t';
  Printer(this, text_).instruction(instruction, row, size);
  text_ += '\n';
}

void CodeBuffer::print(std::string& out, const Operand& operand) const { Printer(this, out).operand(operand); }

template <class... Operands>
void CodeBuffer::branch(u32 word, u32 reach, Label target, Mnemonic mnemonic, Size size, Operands... operands) {
  add_branch({.short_size = 4, .long_size = 8, .limit = reach, .opcode = word}, target);
  if (is_text_) [[unlikely]] {
    print_line({mnemonic, size, {Operand(operands)..., aarch64::address_of(target)}}, rows_of(mnemonic)[0], size);
  }
}

void CodeBuffer::jump(Label target) { branch(0x14000000, kJumpReach, target, Mnemonic::B, Size::None); }

void CodeBuffer::jump_if(Condition condition, Label target) {
  QUERN_ASSERT(condition < Condition::Al);
  branch(0x54000000 | static_cast<u32>(condition), kBranchReach, target, Mnemonic::BCond, Size::None, condition);
}

void CodeBuffer::jump_if_zero(bool is_zero, Size size, Reg reg, Label target) {
  branch(0x34000000 | u32{size == Size::B64} << 31 | u32{!is_zero} << 24 | number_of(reg), kBranchReach, target,
         is_zero ? Mnemonic::Cbz : Mnemonic::Cbnz, size, reg);
}

void CodeBuffer::jump_if_bit(bool is_set, Reg reg, u32 bit, Label target) {
  branch(0x36000000 | (bit >> 5) << 31 | u32{is_set} << 24 | (bit & 31) << 19 | number_of(reg), kTestReach, target,
         is_set ? Mnemonic::Tbnz : Mnemonic::Tbz, bit < 32 ? Size::B32 : Size::B64, reg, Imm{bit});
}

void CodeBuffer::call(SymbolId function) { emit_with_last(Mnemonic::Bl, Size::B64, aarch64::address_of(function)); }

void CodeBuffer::tail_call(SymbolId function) { emit_with_last(Mnemonic::B, Size::B64, aarch64::address_of(function)); }

void CodeBuffer::call_tls_descriptor(SymbolId variable) {
  emit(Mnemonic::Adrp, Size::B64, Reg::X0, aarch64::address_of(variable, 0, Specifier::TlsDesc));
  emit(Mnemonic::Ldr, Size::B64, Reg::X1, mem(Reg::X0, Specifier::TlsDescLo12, variable));
  emit(Mnemonic::Add, Size::B64, Reg::X0, Reg::X0, aarch64::address_of(variable, 0, Specifier::TlsDescLo12));
  if (is_text_) {
    text_ += "\t.tlsdesccall\t";
    print(text_, Target(variable));
    text_ += '\n';
  }
  add_field(0, R_AARCH64_TLSDESC_CALL, variable, 0);
  emit(Mnemonic::Blr, Size::B64, Reg::X1);
}

}  // namespace quern::mc::aarch64
