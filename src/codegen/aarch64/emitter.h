// The AArch64 instructions behind the shared emitter. Any of them may change the work registers of machine.h.
#pragma once

#include "codegen/aarch64/machine.h"
#include "codegen/emitter.h"
#include "mc/aarch64/code_buffer.h"

namespace quern::codegen::aarch64 {

enum class Direction : u8 { Load, Store };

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
  void load_constant(Register to, ir::Value constant) override;
  void clear(Register reg) override { load_integer(ir::Type::I32, reg, 0); }
  void load_integer(ir::Type type, Register to, i64 value) override;
  bool store_integer(ir::Type type, const Memory& to, i64 value) override;
  void load_address(Register to, ir::GlobalId global) override;
  void load_address(Register to, const Memory& memory) override;
  void widen(ir::Type type, bool is_signed, Register reg) override { extend(ir::Type::I32, type, is_signed, reg, reg); }
  void copy_bytes(const Memory& to, const Memory& from, u64 size, Register scratch) override;
  void fill_bytes(const Memory& to, u8 byte, u32 size, Register scratch) override;
  void prefetch(const ir::Inst& inst, const Memory& address) override;
  void fence(const ir::Inst& inst) override;

  void jump(Label target) override { code.jump(target); }
  void transfer(Transfer how, ir::GlobalId callee) override;
  void transfer(Transfer how, Register address) override;
  void transfer(Transfer how, const Memory& pointer) override;
  void return_to_caller() override { code.emit(Mnemonic::Ret); }
  void trap() override;
  void debug_trap() override;
  void allow_indirect_entry() override;
  void switch_on(const SwitchOperands& operands) override;
  const AsmDialect& asm_dialect() const override;
  void inline_asm(const codegen::Frame& frame, const ir::Inst& inst, const AsmPlan& plan) override;

  void extend(ir::Type to_type, ir::Type from_type, bool is_signed, Reg to, Reg from);
  void load_signed(ir::Type to_type, ir::Type from_type, Reg to, const Memory& from);
  // A load or a store of `bytes` each for two registers of one kind, the second just above the first.
  void access_pair(Direction direction, u32 bytes, Reg first, Reg second, const Memory& at);
  // Either register may be sp. Keeps the flags.
  void add_offset(Reg to, Reg from, i64 offset);
  void load_from_got(Reg to, ir::GlobalId global);

 private:
  // The address in a form that an access of `bytes` takes, if need be by way of the work register.
  Mem reachable(const Memory& memory, u32 bytes) {
    const bool is_plain = !memory.target && !memory.index.exists() && is_offset(memory.displacement, bytes);
    return is_plain ? mem(memory.base, memory.displacement) : make_reachable(memory, bytes);
  }
  Mem make_reachable(const Memory& memory, u32 bytes);
  bool is_known_aligned(const Memory& memory, u32 bytes) const;
  void access(Direction direction, u32 bytes, Reg reg, const Memory& at);
  void access_piece(Direction direction, u32 bytes, Reg first, Reg second, const Memory& at);
  bool reaches_all_pieces(const Memory& start, u32 size) const;
  u32 widest_piece() const { return options.general_registers_only ? 8 : 32; }
  Memory through_work_register(const Memory& memory);
};

}  // namespace quern::codegen::aarch64
