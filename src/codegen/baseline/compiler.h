// The baseline back end: one forward pass that keeps temporaries in registers while they are needed within their block.
//
// An instruction *uses* its operands, which counts their uses down and locks their registers until the next
// instruction, then picks a register for its result and *defines* it. A register whose value is dead is free, even
// while locked. The scratch registers hold nothing between instructions.
//
// A target derives from Compiler, and adds the code for arithmetic, comparisons, selects and atomics.
#pragma once

#include "codegen/baseline/survey.h"

namespace quern::codegen::baseline {

// An operand in a form that an instruction accepts.
struct Source {
  enum class Kind : u8 { Register, Memory, Immediate };

  Kind kind;
  Register reg = {};
  Memory memory = {};  // its displacement is the immediate

  bool is_register() const { return kind == Kind::Register; }
  bool is_memory() const { return kind == Kind::Memory; }
  bool is_immediate() const { return kind == Kind::Immediate; }
  i32 immediate() const { return memory.displacement; }
};

// A set of operations, by their number.
using OpSet = std::array<bool, 256>;

constexpr OpSet op_set(std::initializer_list<ir::Op> ops) {
  OpSet set{};
  for (const ir::Op op : ops) set[static_cast<u8>(op)] = true;
  return set;
}

class Compiler : public FunctionCompiler {
 public:
  void compile() final;

 protected:
  using Inst = ir::Inst;
  using InstId = ir::InstId;
  using Op = ir::Op;
  using Type = ir::Type;
  using Value = ir::Value;

  enum class PendingKind : u8 { Load, Address, Flags };

  // Set in `locked_` once a spill slot has been given back, which the same instruction may still read. It is the bit of
  // no temporary.
  static constexpr RegSet kSpillLock = RegSet{1} << 63;

  // `takes_memory` are the operations that can have a load just before them as a memory operand. None of them may need
  // a particular register.
  Compiler(Emitter& emitter, const OpSet& takes_memory);

  // What a target supplies. The first is a call of walk_block.
  virtual void emit_block(ir::BlockId block) = 0;
  // For results that are passed on a stack of registers. Either may be given no value.
  virtual void push_result(Value /*value*/) {}
  virtual void pop_result(InstId /*id*/) {}

  // walk.h: calls emit(id, inst) for each instruction that needs code. That hands the ones that are the same on all
  // targets to emit_common.
  template <class Emit>
  void walk_block(ir::BlockId block, const Emit& emit);
  bool stand_for_variable(ValueState& state, const Inst& load);
  void emit_common(InstId id, const Inst& inst);
  // Calls jump_if(when, label) to jump on the truth of the condition.
  template <class JumpIf>
  void emit_branch(const Inst& inst, const JumpIf& jump_if);

  // compiler.cpp: functions and blocks.
  bool try_compile(u32 spill_size);
  void drop_frame_accesses();
  void lay_out_frame(u32 spill_size);
  void emit_phi_moves(ir::BlockId block);
  void emit_phi(InstId id, const Inst& inst);
  void emit_jump(ir::BlockId target) {
    if (target != next_block_) emitter_.jump(Emitter::label_of(target));
  }
  void emit_switch(const Inst& inst);
  void emit_copy(InstId id, Type type, Value value);

  // values.cpp: where values are.
  ValueState& state_of(InstId id) { return values_[id.index]; }
  Type type_of(Value value) const { return function_->type_of(value); }
  RegSet temporaries_for(Type type) const { return is_word(type) ? general_temporaries_ : vector_temporaries_; }
  Memory frame_at(i32 offset) const { return frame_origin_ + offset; }
  bool is_pending(Value value) const { return value.is_inst() && values_[value.index()].place == Place::Pending; }
  // The instruction that follows, if that is the only one to use the value, as one of its first two operands.
  const Inst* next_user(InstId id, const Inst& inst) const {
    const ValueState& state = values_[id.index];
    const Inst& next = insts_[inst.next.index];
    const bool is_user = next.args[0] == id || (next.args[1] == id && operand_count(next.op) >= 2);
    return is_user && state.uses == 1 ? &next : nullptr;
  }
  // Whether that instruction wants the value only as its condition.
  bool is_next_condition(InstId id, const Inst& inst) const {
    const Inst* user = next_user(id, inst);
    return user && user->args[0] == id && (user->op == Op::Branch || user->op == Op::Select);
  }
  void release(Value value);
  Source use(Value value);
  Source use_uncommon(Value value);
  Register use_register(Value value);
  Register use_writable(Value value);
  Memory use_address(Value value, i32 offset = 0);
  Memory use_memory(Value value);
  void use_into(Register to, Value value);
  void use_into(const Memory& to, Value value);
  void put(Type type, Register to, const Source& source);
  void put(Type type, const Memory& to, const Source& source);
  Register to_register(Type type, const Source& source);
  Register take(RegSet allowed);
  Register take_by_spilling(RegSet allowed);
  void claim(RegSet regs);
  Register variable_target(InstId id) const;
  Register result_register(InstId id, RegSet avoid = 0);
  Register result_from(InstId id, Type type, Value first);
  void define(InstId id, Register reg);
  Memory define_in_memory(InstId id);
  void defer(InstId id, PendingKind kind, const Memory& memory = {});
  i32 allocate_spill(u32 size);
  void spill(Register reg);
  void spill_all();
  Memory scratch_memory();

  // memory.cpp
  void emit_load(InstId id, const Inst& inst);
  void emit_store(const Inst& inst);
  void define_loaded(InstId id, Type type, const Memory& from);
  void emit_block_operation(const Inst& inst);
  bool fold_address(InstId id, const Inst& inst);
  bool defer_scaled(InstId id, const Inst& inst, i64 scale);
  void emit_frame_operation(InstId id, const Inst& inst);

  // calls.cpp
  struct RegisterLoad {
    Register to;
    Value value;
    const ir::AbiValue* abi;
  };
  void emit_param(InstId id, const Inst& inst);
  void load_registers(std::span<const RegisterLoad> loads);
  void pass_on_stack(const ir::AbiValue& operand, Value value);
  void emit_call(InstId id, const Inst& inst);
  void define_results(InstId id, InstId next, std::span<const ir::AbiValue> results);
  void emit_return(const Inst& inst);
  void emit_landing_pad(InstId id, const Inst& inst);
  void emit_asm(InstId id, const Inst& inst);

  Emitter& emitter_;
  const Machine machine_;
  const RegSet general_temporaries_;
  const RegSet vector_temporaries_;
  const OpSet& takes_memory_;
  const std::unique_ptr<Frame> frame_;
  Memory frame_origin_;
  Survey survey_;
  ir::Function* function_ = nullptr;
  const Inst* insts_ = nullptr;
  ValueState* values_ = nullptr;
  FlatVector<bool> wanted_slots_;
  FlatVector<i32> phi_inputs_;  // frame offsets, by index into Survey::phis
  RegSet reserved_ = 0;
  ir::BlockId next_block_;
  Label epilogue_;
  u32 next_phi_ = 0;

  std::array<InstId, Register::kCount> owners_;
  RegSet owned_ = 0;
  RegSet locked_ = 0;
  RegSet locked_for_next_ = 0;

  PendingKind pending_kind_ = PendingKind::Load;
  Memory pending_memory_;

  // Spill slots are handed out upwards from the start of an area, which is reused whenever it is empty.
  i32 spill_area_ = 0;
  u32 spill_top_ = 0;
  u32 spill_peak_ = 0;
  u32 live_spills_ = 0;
};

}  // namespace quern::codegen::baseline
