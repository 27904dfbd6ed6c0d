// The x86-64 instructions behind the shared emitter, and the fixed sequences that both of its back ends use.
#pragma once

#include "codegen/emitter.h"
#include "codegen/x86_64/machine.h"
#include "mc/x86_64/code_buffer.h"

namespace quern::codegen::x86_64 {

class Emitter final : public codegen::Emitter {
 public:
  Emitter(ir::Module& module, const Options& options, const mc::OutputOptions& output)
      : codegen::Emitter(kMachine, module, options, code), code(output) {}

  CodeBuffer code;

  std::unique_ptr<FunctionCompiler> make_baseline_compiler() override;
  std::unique_ptr<FunctionCompiler> make_optimizing_compiler() override;
  std::unique_ptr<codegen::Frame> make_frame() override;

  void thread_address(Register to, const ir::Inst& inst) override;
  void move(ir::Type type, Register to, Register from) override;
  void load(ir::Type type, Register to, const Memory& from) override;
  void store(ir::Type type, const Memory& to, Register from) override;
  void copy_value(ir::Type type, const Memory& to, const Memory& from) override;
  void load_constant(Register to, ir::Value constant) override;
  void clear(Register reg) override { code.emit(Mnemonic::Xor, Size::B32, reg, reg); }
  void load_integer(ir::Type type, Register to, i64 value) override {
    code.emit(Mnemonic::Mov, register_size(type), to, Imm{value});
  }
  bool store_integer(ir::Type type, const Memory& to, i64 value) override;
  void load_address(Register to, ir::GlobalId global) override;
  void load_address(Register to, const Memory& memory) override { code.emit(Mnemonic::Lea, Size::B64, to, memory); }
  void widen(ir::Type type, bool is_signed, Register reg) override;
  bool exchange(Register a, Register b) override;
  void copy_bytes(const Memory& to, const Memory& from, u64 size, Register scratch) override;
  void fill_bytes(const Memory& to, u8 byte, u32 size, Register scratch) override;
  void prefetch(const ir::Inst& inst, const Memory& address) override;
  void fence(const ir::Inst& inst) override;

  void jump(Label target) override { code.jump(target); }
  void transfer(Transfer how, ir::GlobalId callee) override;
  void transfer(Transfer how, Register address) override { code.emit(mnemonic_of(how), Size::B64, address); }
  void transfer(Transfer how, const Memory& pointer) override { code.emit(mnemonic_of(how), Size::B64, Mem(pointer)); }
  void return_to_caller() override { code.emit(Mnemonic::Ret); }
  void trap() override { code.emit(Mnemonic::Ud2); }
  void debug_trap() override { code.emit(Mnemonic::Int3); }
  void allow_indirect_entry() override { code.emit(Mnemonic::Endbr64); }
  void switch_on(const SwitchOperands& operands) override;
  const AsmDialect& asm_dialect() const override;
  void inline_asm(const codegen::Frame& frame, const ir::Inst& inst, const AsmPlan& plan) override;

  // `to` becomes 0 or 1. `scratch` is used if the parity flag matters.
  void set_if(FloatCondition condition, Reg to, Reg scratch);
  // Jumps to `target` or falls through.
  void jump_if(FloatCondition condition, bool when, Label target);
  // FNeg or FAbs in place, on any type that lives in a vector register.
  void change_sign(ir::Op op, ir::Type type, Reg value);
  // Splat, from a general register for integer lanes; and ExtractLane likewise.
  void splat(ir::Type type, Reg to, Reg from);
  void extract_lane(ir::Type type, u32 lane, Reg to, Reg from, Reg vector_scratch);
  // Division, or multiplication into two words, of rax by `right`: the result is in rdx:rax.
  void wide_arithmetic(ir::Op op, ir::Type type, const Operand& right);
  // FAdd to FSqrt, on the operands that have been pushed in order. The result replaces them.
  void x87_arithmetic(ir::Op op);
  // Compares st(0) with st(1), and pops both.
  void x87_compare(ir::Cond cond);
  // Pops st(0), truncated to an I32 or I64, into the first of 16 scratch bytes. Changes the flags.
  void x87_to_integer(ir::Type type, const Memory& bytes);

 private:
  static Mnemonic mnemonic_of(Transfer how) { return how == Transfer::Call ? Mnemonic::Call : Mnemonic::Jmp; }
  Mem got_entry(ir::GlobalId global) { return rip(symbol(global), 0, mc::Modifier::GotPcRel); }
};

}  // namespace quern::codegen::x86_64
