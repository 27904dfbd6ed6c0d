// A target, as the back ends see it. The virtual functions are the instructions that it must supply. The others are
// what every target emits in the same way: symbols, parallel moves and exception tables.
//
// Each thread has one emitter, which wraps the code buffer of the function that it is compiling.
#pragma once

#include "codegen/compile_error.h"
#include "codegen/debug_recorder.h"
#include "codegen/machine.h"
#include "codegen/options.h"
#include "ir/module.h"
#include "mc/function_buffer.h"

namespace quern::codegen {

class AsmDialect;
struct AsmPlan;
class Frame;

// A back end. Each thread has its own, made by its emitter.
class FunctionCompiler {
 public:
  virtual ~FunctionCompiler() = default;
  // Compiles Emitter::function, which it may change, from begin() to end().
  virtual void compile() = 0;
};

struct RegisterMove {
  Register to;
  Register from;
};

// How control goes to a function: to come back, or for good.
enum class Transfer : u8 { Call, Jump };

struct SwitchOperands {
  const ir::Inst& inst;
  Register value;                  // it is kept
  std::span<const Label> targets;  // for each successor
  Register scratch;
  Register other_scratch;
  Label next;  // the one that follows, or none
};

class Emitter {
 public:
  Emitter(const Emitter&) = delete;
  Emitter& operator=(const Emitter&) = delete;
  virtual ~Emitter() = default;

  virtual std::unique_ptr<FunctionCompiler> make_baseline_compiler() = 0;
  virtual std::unique_ptr<FunctionCompiler> make_optimizing_compiler() = 0;
  virtual std::unique_ptr<Frame> make_frame() = 0;

  const Machine& machine;
  ir::Module& module;  // of a global, read only its kind: see ir/module.h
  const Options& options;
  mc::FunctionBuffer& buffer;
  DebugRecorder recorder{buffer};

  // The code generator sets these before it calls a back end.
  ir::Function* function = nullptr;
  u32 function_number = 0;
  bool names_are_final = false;
  u32 attributes = 0;                   // of the function's global
  u32 start_symbol = debug::kNoSymbol;  // set if the function has debug records

  FlatVector<bool> is_referenced;  // by global, over all functions so far

  // A back end calls begin(), again if it wants to start over, and end(). Block n has label n.
  void begin();
  void end();
  static Label label_of(ir::BlockId block) { return Label(block.index); }
  // Also defines the symbol of a block whose address is taken, and marks one that is entered indirectly.
  void bind_block(ir::BlockId block) {
    buffer.bind(label_of(block));
    if ((*function)[block].label || options.protect_branches) [[unlikely]] {
      mark_indirect_target(block);
    }
  }

  Label bind_new_label();

  // Globals.

  mc::SymbolId symbol(ir::GlobalId global) {
    if (global.index >= is_referenced.size()) [[unlikely]] {
      is_referenced.resize(std::bit_ceil(global.index + 1), false);
    }
    is_referenced[global.index] = true;
    return mc::SymbolId(global.index);
  }
  // Whether the global can be addressed without the GOT.
  bool is_direct(ir::GlobalId global) const {
    return module.relocation_model == ir::RelocationModel::Static || module.binds_locally(global, function_number);
  }
  // Whether the offset can go into a relocation against a direct global.
  static bool fits_relocation(i64 offset) { return offset > -(1 << 24) && offset < (1 << 24); }
  Memory global_memory(ir::GlobalId direct_global, i32 offset = 0) { return memory_of(symbol(direct_global), offset); }
  // A read-only copy, aligned to its size.
  Memory constant_memory(ir::Value constant);
  Memory constant_memory(u128 bits, u32 size);
  // A ThreadAddress that is a call leaves its result in the first result register.
  bool thread_address_is_call(const ir::Inst& inst) const;
  virtual void thread_address(Register to, const ir::Inst& inst) = 0;

  // Moves. All but clear() keep the flags. They take a register of either kind that is large enough; F80 has none.

  virtual void move(ir::Type type, Register to, Register from) = 0;
  // Loads zero-extend I8 and I16. Memory need not be aligned.
  virtual void load(ir::Type type, Register to, const Memory& from) = 0;
  // Storing an F16 from a vector register may change Machine::scratch.
  virtual void store(ir::Type type, const Memory& to, Register from) = 0;
  // Through the scratch registers.
  virtual void copy_value(ir::Type type, const Memory& to, const Memory& from);
  virtual void load_constant(Register to, ir::Value constant) = 0;
  // These three are for word types. The last does nothing, and returns false, if it would need a register.
  virtual void clear(Register reg) = 0;
  virtual void load_integer(ir::Type type, Register to, i64 value) = 0;
  virtual bool store_integer(ir::Type type, const Memory& to, i64 value) = 0;
  virtual void load_address(Register to, ir::GlobalId global) = 0;
  virtual void load_address(Register to, const Memory& memory) = 0;
  // Widens an I8 or I16 in place.
  virtual void widen(ir::Type type, bool is_signed, Register reg) = 0;
  void extend_for_call(const ir::AbiValue& value, Register reg) {
    if (value.extension != ir::Extension::None && value.type <= ir::Type::I16)
      widen(value.type, value.extension == ir::Extension::Sign, reg);
  }
  // Returns false, and does nothing, if that takes more than one instruction.
  virtual bool exchange(Register /*a*/, Register /*b*/) { return false; }
  // All at once. The vector scratch register is in none of the moves, which are used up.
  void parallel_move(std::span<RegisterMove> moves);

  // Block operations, which change `scratch` and the vector scratch registers. Above kMaxInlineBytes a copy is of a
  // StackCopy argument: it changes the flags, and its addresses are a base register plus a displacement.
  virtual void copy_bytes(const Memory& to, const Memory& from, u64 size, Register scratch) = 0;
  // Zeros need no scratch register.
  virtual void fill_bytes(const Memory& to, u8 byte, u32 size, Register scratch) = 0;
  virtual void prefetch(const ir::Inst& inst, const Memory& address) = 0;
  virtual void fence(const ir::Inst& inst) = 0;

  // Control flow.

  virtual void jump(Label target) = 0;
  virtual void transfer(Transfer how, ir::GlobalId callee) = 0;
  virtual void transfer(Transfer how, Register address) = 0;
  virtual void transfer(Transfer how, const Memory& pointer) = 0;
  virtual void return_to_caller() = 0;
  virtual void trap() = 0;
  virtual void debug_trap() = 0;
  // Under Options::protect_branches: an indirect jump may land here.
  virtual void allow_indirect_entry() {}
  virtual void switch_on(const SwitchOperands& operands) = 0;

  // See inline_asm.h.
  virtual const AsmDialect& asm_dialect() const = 0;
  virtual void inline_asm(const Frame& frame, const ir::Inst& inst, const AsmPlan& plan) = 0;

  // Exceptions. Put the call instruction of an Invoke between these two.
  void begin_invoke();
  void end_invoke(ir::BlockId pad_block, Label pad_label);
  i32 type_selector(const ir::Inst& inst);

 protected:
  Emitter(const Machine& machine, ir::Module& module, const Options& options, mc::FunctionBuffer& buffer)
      : machine(machine), module(module), options(options), buffer(buffer) {}

  ir::TlsModel tls_model(const ir::Inst& inst) const;
  // Whether a call may name the function, and leave the rest to the linker.
  bool calls_directly(ir::GlobalId callee) const {
    return options.use_plt || module.binds_locally(callee, function_number);
  }

 private:
  void mark_indirect_target(ir::BlockId block);
  mc::SymbolId type_symbol(ir::GlobalId type) { return type ? symbol(type) : mc::SymbolId(); }

  Label covered_until_;  // the end of the last call site, in a function with a personality
};

// Covers `size` bytes with pieces of at most `widest`, the last of which may overlap the one before.
template <class Visit>
void for_each_piece(u32 size, u32 widest, Visit visit) {
  for (u32 done = 0; done < size;) {
    const u32 piece = std::min({widest, std::bit_ceil(size - done), std::bit_floor(size)});
    visit(static_cast<i32>(std::min(done, size - piece)), piece);
    done += piece;
  }
}

// The lanes of a vector, or one scalar, with only the sign bits set.
constexpr u128 sign_bits(ir::Type type) {
  const u32 width = bits_of(lane_type(type));
  u128 signs = 0;
  for (u32 end = width; end <= 128; end += width) signs |= u128{1} << (end - 1);
  return signs;
}

}  // namespace quern::codegen
