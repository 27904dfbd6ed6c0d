// What both back ends emit in the same way: addresses of globals, moves, block copies, switches and exception tables.
// Each thread has one emitter, which wraps the code buffer of the function that it is compiling.
#pragma once

#include "codegen/compile_error.h"
#include "codegen/module_emitter.h"
#include "codegen/options.h"
#include "codegen/x86_64/machine.h"
#include "ir/module.h"
#include "mc/x86_64/code_buffer.h"

namespace quern::codegen::x86_64 {

struct RegisterMove {
  Reg to;
  Reg from;
};

class Emitter {
 public:
  Emitter(ir::Module& module, const Options& options, const mc::OutputOptions& output)
      : module(module), options(options), code(output) {}

  ir::Module& module;  // of a global, read only its kind: see ir/module.h
  const Options& options;
  CodeBuffer code;

  // The code generator sets these before it calls a back end.
  ir::Function* function = nullptr;
  u32 function_number = 0;
  bool names_are_final = false;
  u32 attributes = 0;      // of the function's global
  debug::CodeRange range;  // set if the function has debug records

  FlatVector<VariablePlace> variables;  // of this function

  FlatVector<bool> is_referenced;  // by global, over all functions so far

  // A back end calls begin(), again if it wants to start over, and end(). Block n has label n.
  void begin();
  void end();
  static Label label_of(ir::BlockId block) { return Label(block.index); }
  // Also defines the symbol of a block whose address is taken, and marks one that is entered indirectly.
  void bind_block(ir::BlockId block) {
    code.bind(label_of(block));
    if ((*function)[block].label || options.protect_branches) [[unlikely]] {
      mark_indirect_target(block);
    }
  }

  // Before the code of an instruction that has a location, and before an epilogue that all returns share.
  void note_location(const ir::Inst& inst);
  void note_epilogue();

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
  Mem global_memory(ir::GlobalId direct_global, i32 offset = 0) { return rip(symbol(direct_global), offset); }
  // Keeps the flags.
  void load_address(Reg to, ir::GlobalId global);
  void call(ir::GlobalId callee);
  void tail_call(ir::GlobalId callee);
  // A ThreadAddress that is a call leaves its result in rax, and needs an aligned stack like any other.
  bool thread_address_is_call(const ir::Inst& inst) const;
  void thread_address(Reg to, const ir::Inst& inst);

  // Moves. All keep the flags, and take a register of either kind that is large enough. F80 has no register.

  void move(ir::Type type, Reg to, Reg from);
  // Loads zero-extend I8 and I16. Memory need not be aligned. Storing an F16 uses `scratch`, a general register.
  void load(ir::Type type, Reg to, const Mem& from);
  void store(ir::Type type, const Mem& to, Reg from, Reg scratch = Reg::R11);
  void load_constant(Reg to, ir::Value constant);
  // A read-only copy, aligned to its size.
  Mem constant_memory(ir::Value constant);
  Mem constant_memory(u128 bits, u32 size);
  // Widens an I8 or I16 argument or result in place.
  void extend_for_call(const ir::AbiValue& value, Reg reg);
  // All at once. `vector_scratch` is in none of the moves, which are used up.
  void parallel_move(std::span<RegisterMove> moves, Reg vector_scratch);

  // Block operations, with one scratch register of each kind. Above kMaxInlineBytes a copy is a loop that changes the
  // flags, and its addresses must be a base register plus a displacement.
  void copy_bytes(const Mem& to, const Mem& from, u64 size, Reg scratch, Reg vector_scratch);
  void fill_bytes(const Mem& to, u8 byte, u32 size, Reg scratch, Reg vector_scratch);

  // Short fixed sequences.

  // `to` becomes 0 or 1. `scratch` is used if the parity flag matters.
  void set_if(FloatCondition condition, Reg to, Reg scratch);
  // Jumps to `target` or falls through.
  void jump_if(FloatCondition condition, bool when, Label target);
  // FNeg or FAbs in place, on any type that lives in a vector register.
  void change_sign(ir::Op op, ir::Type type, Reg value);
  // Splat, from a general register for integer lanes; and ExtractLane likewise.
  void splat(ir::Type type, Reg to, Reg from);
  void extract_lane(ir::Type type, u32 lane, Reg to, Reg from, Reg vector_scratch);
  // Pops st(0), truncated to an I32 or I64, into the first of 16 scratch bytes. Changes the flags.
  void x87_to_integer(ir::Type type, const Mem& scratch_bytes);
  void prefetch(const ir::Inst& inst, const Mem& address);
  void fence(const ir::Inst& inst);

  // The whole of a Switch: a search tree over jump tables, bit tests and comparisons. `targets` has a label for each
  // successor. `value` is kept, the two scratch registers are not. `next` is the label that follows, or none.
  void switch_on(const ir::Inst& inst, Reg value, std::span<const Label> targets, Reg scratch, Reg other_scratch,
                 Label next);

  // Exceptions. Put the call instruction of an Invoke between these two. A pad finds the exception in rax and the
  // selector in edx.
  void begin_invoke();
  void end_invoke(ir::BlockId pad_block, Label pad_label);
  i32 type_selector(const ir::Inst& inst);

 private:
  void add_line(const ir::Location& location);
  void define_markers(ir::LocationIndex last);

  ir::LocationIndex marked_until_ = 0;
  ir::Location line_;  // of the latest row
  u32 row_count_ = 0;

  void mark_indirect_target(ir::BlockId block);
  ir::TlsModel tls_model(const ir::Inst& inst) const;
  Label bind_new_label();
  mc::SymbolId type_symbol(ir::GlobalId type) { return type ? symbol(type) : mc::SymbolId(); }
  Mem got_entry(ir::GlobalId global) { return rip(symbol(global), 0, mc::Modifier::GotPcRel); }

  Label covered_until_;  // the end of the last call site, in a function with a personality
};

// A back end. Each thread has its own, made for its emitter.
class FunctionCompiler {
 public:
  virtual ~FunctionCompiler() = default;
  // Compiles Emitter::function, which it may change, from begin() to end().
  virtual void compile() = 0;
};

std::unique_ptr<FunctionCompiler> make_baseline_compiler(Emitter& emitter);
std::unique_ptr<FunctionCompiler> make_optimizing_compiler(Emitter& emitter);

}  // namespace quern::codegen::x86_64
