// Builds one AArch64 function: instructions become words at once, or text under -S.
//
//   code.emit(Mnemonic::Add, Size::B32, Reg::X0, Reg::X1, shifted(Reg::X2, Shift::Lsl, 3));   // add w0, w1, w2, lsl #3
//
// Operands are in the order of assembly text, and aliases are mnemonics like any other. The Size is that of the
// registers; where they differ it is the general destination's (Smull, Sxtw, Ldrsb), the data's (Stxr), the vector's
// (Addv, Dup), the element's (Ins, Umov) or the narrow operand's (Xtn, Sshll). Or pass Size::None, and give each
// register its own: Operand(reg, size). As in an assembler, Ldr and Str take any address, Add and Cmp take negative
// and shifted immediates, and Mov takes what one instruction can make; operand.h says which numbers fit. A combination
// that the machine does not have is an internal error.
#pragma once

#include "mc/aarch64/instruction.h"
#include "mc/function_buffer.h"

namespace quern::mc::aarch64 {

struct Form;
struct Row;

class CodeBuffer final : public FunctionBuffer {
 public:
  explicit CodeBuffer(const OutputOptions& options);
  ~CodeBuffer();

  // The common forms, which are the fast ones.
  void emit(Mnemonic mnemonic);
  void emit(Mnemonic mnemonic, Size size, Reg first);
  void emit(Mnemonic mnemonic, Size size, Reg first, Reg second);
  void emit(Mnemonic mnemonic, Size size, Reg first, Reg second, Reg third);
  void emit(Mnemonic mnemonic, Size size, Reg first, Reg second, Reg third, Reg fourth);
  void emit(Mnemonic mnemonic, Size size, Reg first, const Mem& second);
  void emit(Mnemonic mnemonic, Size size, Reg first, Imm second);
  void emit(Mnemonic mnemonic, Size size, Reg first, Reg second, Imm third);
  void emit(Mnemonic mnemonic, Size size, Reg first, const Operand& second);
  void emit(Mnemonic mnemonic, Size size, Reg first, Reg second, const Operand& third);
  void emit(Mnemonic mnemonic, Size size, Reg first, Reg second, Reg third, const Operand& fourth);
  // Every other form.
  void emit(Mnemonic mnemonic, Size size, const Operand& first, const Operand& second = {}, const Operand& third = {},
            const Operand& fourth = {});
  void emit(const Instruction& instruction);

  // Two registers of different sizes or kinds: Fcvt, Scvtf, Ucvtf, Fcvtzs, Fcvtzu, Fmov.
  void convert(Mnemonic mnemonic, Size to, Size from, Reg destination, Reg source);
  // From B8 up, for either kind of register. A narrow load clears the rest of the register.
  void load(Size size, Reg destination, const Mem& source);
  void store(Size size, Reg source, const Mem& destination);
  void load_signed(Size to, Size from, Reg destination, const Mem& source);
  // Any number, in one to four instructions.
  void move_immediate(Size size, Reg destination, u64 value);
  static u32 move_immediate_length(Size size, u64 value);

  // Branches within the function. One that cannot reach becomes two in finish().
  void jump(Label target);
  void jump_if(Condition condition, Label target);
  void jump_if_zero(bool is_zero, Size size, Reg reg, Label target);
  void jump_if_bit(bool is_set, Reg reg, u32 bit, Label target);
  // Direct, through the PLT or a thunk if the linker finds that necessary. Those may change x16 and x17.
  void call(SymbolId function);
  void tail_call(SymbolId function);
  // The fixed sequence that linkers recognize. It leaves the variable's distance from the thread pointer in x0, and
  // changes only x1, x30 and the flags besides.
  void call_tls_descriptor(SymbolId variable);

  // Appends an operand of inline assembly. Give a register its width: Operand(reg, size).
  void print(std::string& out, const Operand& operand) const;
  using FunctionBuffer::print;

 private:
  const Form* shortcut(u32 key);
  void put(u32 word);
  template <class... Registers>
  void emit_registers(Mnemonic mnemonic, Size size, Registers... registers);
  template <class... Registers>
  void emit_with_last(Mnemonic mnemonic, Size size, const Operand& last, Registers... registers);
  template <class... Operands>
  void emit_slowly(u32 key, Mnemonic mnemonic, Size size, const Operands&... operands);
  void emit_and_learn(const Instruction& instruction, u32 key, u32 registers);
  template <class... Operands>
  void branch(u32 word, u32 reach, Label target, Mnemonic mnemonic, Size size, Operands... operands);
  void print_line(const Instruction& instruction, const Row& row, Size size);

  std::unique_ptr<Form[]> forms_;
};

}  // namespace quern::mc::aarch64
