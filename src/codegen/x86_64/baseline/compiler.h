// The baseline back end: one forward pass that keeps temporaries in registers while they are needed within their block.
//
// An instruction *uses* its operands, which counts their uses down and locks their registers until the next
// instruction, then picks a register for its result and *defines* it. A register whose value is dead is free, even
// while locked. r11 and xmm15 hold nothing between instructions.
#pragma once

#include "codegen/x86_64/baseline/survey.h"

namespace quern::codegen::x86_64::baseline {

inline constexpr Reg kScratch = Reg::R11;
inline constexpr Reg kVectorScratch = Reg::Xmm15;
inline constexpr RegSet kGeneralTemporaries = kGeneralRegs & kCallerSavedRegs & ~bit(kScratch);
inline constexpr RegSet kVectorTemporaries = kVectorRegs & ~bit(kVectorScratch);

constexpr RegSet temporaries_for(ir::Type type) { return is_word(type) ? kGeneralTemporaries : kVectorTemporaries; }

// An operand in a form that an instruction accepts.
struct Source {
  enum class Kind : u8 { Register, Memory, Immediate };

  Kind kind;
  Reg reg = Reg::None;
  Mem memory = {};  // its displacement is the immediate

  bool is_register() const { return kind == Kind::Register; }
  bool is_memory() const { return kind == Kind::Memory; }
  bool is_immediate() const { return kind == Kind::Immediate; }
  i32 immediate() const { return memory.displacement; }
};

class Compiler final : public FunctionCompiler {
 public:
  explicit Compiler(Emitter& emitter) : emitter_(emitter), code_(emitter.code), frame_(emitter) {}

  void compile() override;

 private:
  using Inst = ir::Inst;
  using InstId = ir::InstId;
  using Op = ir::Op;
  using Type = ir::Type;
  using Value = ir::Value;

  enum class PendingKind : u8 { Load, Address, Flags };

  // Set in `locked_` once a spill slot has been given back, which the same instruction may still read.
  static constexpr RegSet kSpillLock = RegSet{1} << 63;

  // compiler.cpp: functions and blocks.
  bool try_compile(u32 spill_size);
  void drop_frame_accesses();
  void lay_out_frame(u32 spill_size);
  void emit_block(ir::BlockId block);
  bool stand_for_variable(ValueState& state, const Inst& load);
  void emit_inst(InstId id, const Inst& inst);
  void emit_phi_moves(ir::BlockId block);
  void emit_phi(InstId id, const Inst& inst);
  void emit_jump(ir::BlockId target);
  void emit_branch(const Inst& inst);
  void emit_switch(const Inst& inst);
  void emit_select(InstId id, const Inst& inst);
  void emit_copy(InstId id, Type type, Value value);

  // values.cpp: where values are.
  ValueState& state_of(InstId id) { return values_[id.index]; }
  Type type_of(Value value) const { return function_->type_of(value); }
  bool is_pending(Value value) const { return value.is_inst() && values_[value.index()].place == Place::Pending; }
  // The instruction that follows, if that is the only one to use the value, as one of its first two operands.
  const Inst* next_user(InstId id, const Inst& inst) const {
    const ValueState& state = values_[id.index];
    const Inst& next = insts_[inst.next.index];
    const bool is_user = next.args[0] == id || (next.args[1] == id && operand_count(next.op) >= 2);
    return is_user && state.uses == 1 ? &next : nullptr;
  }
  void release(Value value);
  Source use(Value value);
  Source use_uncommon(Value value);
  Reg use_register(Value value);
  Reg use_writable(Value value);
  Mem use_address(Value value, i32 offset = 0);
  Mem use_memory(Value value);
  FloatCondition use_condition(Value value);
  void use_into(Reg to, Value value);
  void use_into(const Mem& to, Value value);
  void put(Type type, Reg to, const Source& source);
  void put(Type type, const Mem& to, const Source& source);
  Reg to_register(Type type, const Source& source);
  Reg take(RegSet allowed, Reg preferred = Reg::Rax);
  Reg take_by_spilling(RegSet allowed);
  void claim(RegSet regs);
  Reg variable_target(InstId id) const;
  Reg result_register(InstId id, RegSet avoid = 0);
  Reg result_from(InstId id, Type type, Value first);
  void define(InstId id, Reg reg);
  Mem define_in_memory(InstId id);
  void defer(InstId id, PendingKind kind, const Mem& memory = {});
  i32 allocate_spill(u32 size);
  void spill(Reg reg);
  void spill_all();
  Mem scratch_memory();
  void emit_with(Mnemonic mnemonic, Size size, Reg to, const Source& source);

  // integers.cpp
  void emit_arithmetic(InstId id, const Inst& inst, Mnemonic mnemonic);
  void emit_and(InstId id, const Inst& inst);
  void emit_add(InstId id, const Inst& inst);
  void emit_multiply(InstId id, const Inst& inst);
  void emit_shift(InstId id, const Inst& inst, Mnemonic mnemonic);
  bool defer_scaled(InstId id, const Inst& inst, i64 scale);
  void emit_wide_arithmetic(InstId id, const Inst& inst);
  void emit_unary(InstId id, const Inst& inst, Mnemonic mnemonic);
  void emit_bit_count(InstId id, const Inst& inst);
  void emit_overflow(InstId id, const Inst& inst);
  void emit_compare(InstId id, const Inst& inst);
  void define_condition(InstId id, const Inst& inst, FloatCondition condition);
  bool narrow_user(InstId id, const Inst& inst, Type from);
  void emit_extension(InstId id, const Inst& inst);

  // memory.cpp
  void emit_load(InstId id, const Inst& inst);
  void emit_store(const Inst& inst);
  void define_loaded(InstId id, Type type, const Mem& from);
  void emit_block_operation(const Inst& inst);
  void emit_atomic(InstId id, const Inst& inst);
  void emit_frame_operation(InstId id, const Inst& inst);

  // floats.cpp
  void emit_sse(InstId id, const Inst& inst);
  void emit_float_operation(InstId id, const Inst& inst);
  void emit_float_compare(InstId id, const Inst& inst);
  void emit_float_conversion(InstId id, const Inst& inst);
  void emit_lane_operation(InstId id, const Inst& inst);
  void push_x87(Value value);
  void define_from_x87(InstId id);

  // calls.cpp
  struct RegisterLoad {
    Reg to;
    Value value;
    const ir::AbiValue* abi;
  };
  void emit_param(InstId id, const Inst& inst);
  void load_registers(std::span<const RegisterLoad> loads);
  void pass_on_stack(const ir::AbiValue& operand, Value value);
  void emit_call(InstId id, const Inst& inst);
  void define_results(InstId id, InstId second, std::span<const ir::AbiValue> results);
  void emit_return(const Inst& inst);
  void emit_landing_pad(InstId id, const Inst& inst);
  void emit_asm(InstId id, const Inst& inst);

  Emitter& emitter_;
  CodeBuffer& code_;
  Frame frame_;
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

  std::array<InstId, 48> owners_;  // by Reg
  RegSet owned_ = 0;
  RegSet locked_ = 0;
  RegSet locked_for_next_ = 0;

  PendingKind pending_kind_ = PendingKind::Load;
  Mem pending_memory_;
  FloatCondition pending_condition_{};

  // Spill slots are handed out upwards from the start of an area, which is reused whenever it is empty.
  i32 spill_area_ = 0;
  u32 spill_top_ = 0;
  u32 spill_peak_ = 0;
  u32 live_spills_ = 0;
};

}  // namespace quern::codegen::x86_64::baseline
