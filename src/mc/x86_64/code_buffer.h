// Builds one x86-64 function: instructions become bytes at once, or text under -S.
//
//   code.emit(Mnemonic::Add, Size::B32, Reg::Rax, mem(Reg::Rbp, -4));   // addl -4(%rbp), %eax
//
// Operands are in Intel's order, destination first, with Intel's meaning (Fsubp St1, St0 is st1 -= st0). The Size is
// that of the general registers or the memory operand, as an AT&T suffix would state it (Cvtsi2sd: the integer; Fld:
// the memory; Movs and Stos, without operands: the element), or the vector length of an AVX instruction. Where the
// mnemonic leaves no choice (Addsd, Movq, Setcc, Push, Ret) it is not looked at: pass Size::None. A shift count in a
// register is Reg::Rcx. The shortest encoding is chosen, as an assembler would choose it; Mov takes any 64-bit Imm into
// a register. A combination that the machine does not have is an internal error.
#pragma once

#include "mc/function_buffer.h"
#include "mc/x86_64/instruction.h"

namespace quern::mc::x86_64 {

struct Form;
class FormCache;

class CodeBuffer final : public FunctionBuffer {
 public:
  explicit CodeBuffer(const OutputOptions& options);
  ~CodeBuffer();

  // The common forms, which are the fast ones.
  void emit(Mnemonic mnemonic, Size size = Size::None);
  void emit(Mnemonic mnemonic, Size size, Reg operand);
  void emit(Mnemonic mnemonic, Size size, Reg destination, Reg source);
  void emit(Mnemonic mnemonic, Size size, Reg destination, const Mem& source);
  void emit(Mnemonic mnemonic, Size size, const Mem& destination, Reg source);
  void emit(Mnemonic mnemonic, Size size, Reg destination, Imm source);
  void emit(Mnemonic mnemonic, Size size, const Mem& destination, Imm source);
  // Every other form. Call and Jmp with a register or memory operand are indirect.
  void emit(Mnemonic mnemonic, Size size, const Operand& first, const Operand& second = {}, const Operand& third = {});
  void emit(const Instruction& instruction);
  // Applies to the next instruction.
  void prefix(Prefix prefix);

  // Movzx from 8 or 16 bits; Movsx from 8, 16 or 32.
  void extend(Mnemonic mnemonic, Size to, Size from, Reg destination, Reg source);
  void extend(Mnemonic mnemonic, Size to, Size from, Reg destination, const Mem& source);

  // Branches within the function get their shortest form in finish().
  void jump(Label target);
  void jump_if(Condition condition, Label target);
  // Direct, through the PLT if the linker finds that necessary.
  void call(SymbolId function);
  void tail_call(SymbolId function);
  // The fixed sequence that linkers recognize, with the result in rax. It is a call: of `tls_get_addr`, the symbol
  // named __tls_get_addr. `model` is Modifier::TlsGd or Modifier::TlsLd.
  void call_tls_get_addr(SymbolId variable, Modifier model, SymbolId tls_get_addr);

  // Appends an operand of inline assembly in the output's syntax. Give a register its width: Operand(reg, size).
  void print(std::string& out, const Operand& operand) const;
  using FunctionBuffer::print;

 private:
  const Form* shortcut(u64 key);
  bool try_registers(u64 key, Reg first, Reg second);
  bool try_memory(u64 key, Reg reg, u32 reg_index, const Mem& memory);
  bool try_register_immediate(u64 key, Reg reg, i64 value);
  u8* put_memory(u8* out, u32 reg_field, const Mem& memory, const Form& form);
  u8* put_relative(u8* out, u32 reg_field, const Mem& memory, const Form& form);
  template <class... Operands>
  void emit_slowly(Mnemonic mnemonic, Size size, const Operands&... operands);
  void branch(u8 condition, Mnemonic mnemonic, Label target);
  void branch_to_symbol(Mnemonic mnemonic, SymbolId function);
  void print_branch(Mnemonic mnemonic, Label target);
  void print_line(const Instruction& instruction, const Form& form);

  std::unique_ptr<FormCache> forms_;
  Prefix pending_prefix_ = Prefix::None;
};

}  // namespace quern::mc::x86_64
