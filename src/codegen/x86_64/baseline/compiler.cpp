// The baseline compiler's walk over a function, and its control flow.
#include "codegen/legalize.h"
#include "codegen/x86_64/baseline/values.h"
#include "codegen/x86_64/inline_asm.h"

namespace quern::codegen::x86_64 {

std::unique_ptr<FunctionCompiler> make_baseline_compiler(Emitter& emitter) {
  return std::make_unique<baseline::Compiler>(emitter);
}

namespace baseline {

using enum Mnemonic;
using ir::BlockId;

// The prologue needs the size of the frame, so the rare function that spills more than was estimated is done again.
void Compiler::compile() {
  function_ = emitter_.function;
  legalize(emitter_.module, *function_, emitter_.options.optimize_size);
  if (emitter_.attributes & ir::kAttrNaked) drop_frame_accesses();
  insts_ = function_->insts.data();
  spill_peak_ = 0;
  do {
    survey_.run(emitter_);
    values_ = survey_.values.data();
  } while (!try_compile(std::max(survey_.spill_estimate, spill_peak_)));
}

// A naked function has no frame to keep its parameters in.
void Compiler::drop_frame_accesses() {
  for (const InstId id : function_->insts_of(function_->entry())) {
    if ((*function_)[id].op == Op::Store && (*function_)[id].args[0].is_slot()) function_->unlink(id);
  }
}

void Compiler::lay_out_frame(u32 spill_size) {
  reserved_ = frame_.begin(survey_.needs, true);
  RegSet saved = survey_.variable_regs;
  for (const InstId id : survey_.asms) saved |= plan_inline_asm(emitter_, insts_[id.index], reserved_).used;
  frame_.save_registers(saved);
  wanted_slots_.clear();
  bool* wanted = wanted_slots_.extend(survey_.slots.size());
  for (const SlotState& slot : survey_.slots) *wanted++ = slot.is_used;
  frame_.allocate_slots(wanted_slots_);

  const auto allocate_for = [this](InstId id) {
    const u32 size = size_of(insts_[id.index].type);
    return frame_.allocate(size, size);
  };
  for (const InstId id : survey_.crossing) {
    state_of(id).place = Place::Memory;
    state_of(id).home = allocate_for(id);
  }
  phi_inputs_.clear();
  for (const InstId id : survey_.phis) phi_inputs_.push_back(allocate_for(id));
  spill_area_ = spill_size != 0 ? frame_.allocate(spill_size, 8) : 0;
}

bool Compiler::try_compile(u32 spill_size) {
  emitter_.begin();
  lay_out_frame(spill_size);
  frame_.emit_prologue();
  if (emitter_.range.begin != debug::kNoSymbol) frame_.note_variables(wanted_slots_);
  epilogue_ = {};
  spill_top_ = 0;
  locked_for_next_ = 0;
  const std::span<const BlockId> order = survey_.order;
  for (u32 index = 0; index < order.size(); ++index) {
    next_block_ = index + 1 < order.size() ? order[index + 1] : BlockId();
    emit_block(order[index]);
  }
  if (epilogue_) {
    code_.bind(epilogue_);
    emitter_.note_epilogue();
    frame_.emit_epilogue(true);
    code_.emit(emitter_.attributes & ir::kAttrNaked ? Ud2 : Ret);
    frame_.after_exit();
  }
  frame_.end();
  emitter_.end();
  return spill_peak_ <= spill_size;
}

// Over a quarter of all instructions read a variable, and need no code.
[[gnu::always_inline]] inline bool Compiler::stand_for_variable(ValueState& state, const Inst& load) {
  if (state.flags != (ValueState::kUsedInBlock | ValueState::kSlotIsUnchanged)) return false;
  const SlotState& slot = survey_.slots[load.args[0].index()];
  if (slot.escapes) return false;
  state.place = slot.reg != Reg::None ? Place::Borrowed : Place::Memory;
  state.reg = slot.reg;
  if (slot.reg == Reg::None) state.home = frame_.slot(load.args[0].slot()).displacement + load.imm;
  return true;
}

[[gnu::always_inline]] inline void Compiler::emit_inst(InstId id, const Inst& inst) {
  if (is_vector(inst.type) && inst.op >= Op::Add && inst.op <= Op::FCmp) [[unlikely]] {
    return emit_float_operation(id, inst);
  }
  switch (inst.op) {
  case Op::Load: return emit_load(id, inst);
  case Op::Store: return emit_store(inst);
  case Op::Add: return emit_add(id, inst);
  case Op::Sub: return emit_arithmetic(id, inst, Sub);
  case Op::And: return emit_and(id, inst);
  case Op::Or: return emit_arithmetic(id, inst, Or);
  case Op::Xor: return emit_arithmetic(id, inst, Xor);
  case Op::Mul: return emit_multiply(id, inst);
  case Op::Shl: return emit_shift(id, inst, Shl);
  case Op::LShr: return emit_shift(id, inst, Shr);
  case Op::AShr: return emit_shift(id, inst, Sar);
  case Op::RotL: return emit_shift(id, inst, Rol);
  case Op::RotR: return emit_shift(id, inst, Ror);
  case Op::SDiv:
  case Op::UDiv:
  case Op::SRem:
  case Op::URem:
  case Op::SMulHigh:
  case Op::UMulHigh:
  case Op::UMulOverflow: return emit_wide_arithmetic(id, inst);
  case Op::Neg: return emit_unary(id, inst, Neg);
  case Op::Not: return emit_unary(id, inst, Not);
  case Op::ByteSwap: return emit_unary(id, inst, Bswap);
  case Op::Clz:
  case Op::Ctz:
  case Op::Popcount: return emit_bit_count(id, inst);
  case Op::SAddOverflow:
  case Op::UAddOverflow:
  case Op::SSubOverflow:
  case Op::USubOverflow:
  case Op::SMulOverflow: return emit_overflow(id, inst);
  case Op::ICmp: return emit_compare(id, inst);
  case Op::Select: return emit_select(id, inst);
  case Op::ZExt:
  case Op::SExt: return emit_extension(id, inst);
  case Op::Copy:
  case Op::Trunc:
  case Op::Bitcast: return emit_copy(id, inst.type, inst.args[0]);
  case Op::FAdd:
  case Op::FSub:
  case Op::FMul:
  case Op::FDiv:
  case Op::FNeg:
  case Op::FAbs:
  case Op::FSqrt: return emit_float_operation(id, inst);
  case Op::FCmp: return emit_float_compare(id, inst);
  case Op::FConvert:
  case Op::SIToF:
  case Op::FToSI: return emit_float_conversion(id, inst);
  case Op::Splat:
  case Op::ExtractLane:
  case Op::Shuffle: return emit_lane_operation(id, inst);
  case Op::MemCopy:
  case Op::MemSet: return emit_block_operation(inst);
  case Op::Prefetch: return emitter_.prefetch(inst, use_address(inst.args[0]));
  case Op::AtomicLoad:
  case Op::AtomicStore:
  case Op::AtomicRmw:
  case Op::AtomicCas: return emit_atomic(id, inst);
  case Op::Fence: return emitter_.fence(inst);
  case Op::ThreadAddress:
  case Op::Alloca:
  case Op::StackSave:
  case Op::StackRestore:
  case Op::FrameAddress:
  case Op::ReturnAddress:
  case Op::VaStart: return emit_frame_operation(id, inst);
  case Op::Param: return emit_param(id, inst);
  case Op::Phi: return emit_phi(id, inst);
  case Op::Undef: return emit_copy(id, inst.type, function_->constant(inst.type, 0));
  case Op::TypeSelector: return emit_copy(id, inst.type, function_->integer(inst.type, emitter_.type_selector(inst)));
  case Op::Call:
  case Op::Invoke: return emit_call(id, inst);
  case Op::Asm: return emit_asm(id, inst);
  case Op::LandingPad: return emit_landing_pad(id, inst);
  case Op::DebugTrap: return code_.emit(Int3);
  case Op::Jump: return emit_jump(function_->successors(inst.block)[0]);
  case Op::Branch: return emit_branch(inst);
  case Op::Switch: return emit_switch(inst);
  case Op::IndirectJump: return code_.emit(Jmp, Size::B64, use_register(inst.args[0]));
  case Op::Return: return emit_return(inst);
  // The instruction also keeps the return address of a call that does not return within this function.
  case Op::Unreachable:
  case Op::Trap: return code_.emit(Ud2);
  case Op::Nop:
  case Op::Result:
  case Op::SlotStart:
  case Op::SlotEnd: return;
  case Op::UIToF:
  case Op::FToUI:
  case Op::InsertLane:
  case Op::MemMove:
  case Op::IsConstant:
  case Op::ObjectSize:
  case Op::VarargCount:
  case Op::Resume: QUERN_UNREACHABLE("an operation was not legalized");
  }
}

void Compiler::emit_block(BlockId block) {
  emitter_.bind_block(block);
  const BlockState& state = survey_.blocks[block.index];
  // The survey met the phis last first.
  next_phi_ = state.first_phi;
  owned_ = 0;
  live_spills_ = 0;
  const Inst* const insts = insts_;
  ValueState* const values = values_;
  const InstId before_moves = state.first_move != 0 ? (*function_)[block].last : InstId();
  for (InstId id = (*function_)[block].first; id; id = insts[id.index].next) {
    const Inst& inst = insts[id.index];
    if (inst.location != 0) [[unlikely]] {
      emitter_.note_location(inst);
    }
    if (inst.op == Op::Load && stand_for_variable(values[id.index], inst)) continue;
    locked_ = std::exchange(locked_for_next_, 0);
    if (id == before_moves) emit_phi_moves(block);
    if (has_trait(inst.op, ir::kPure) && values[id.index].uses == 0) [[unlikely]] {
      for (u32 index = 0; index < operand_count(inst.op); ++index) release(inst.args[index]);
    } else {
      emit_inst(id, inst);
    }
  }
}

// Each phi reads its input from memory of its own, so the moves for all successors can be made before any branch.
void Compiler::emit_phi_moves(BlockId block) {
  const RegSet pending = locked_;
  for (u32 next = survey_.blocks[block.index].first_move; next != 0; next = survey_.moves[next - 1].next) {
    const PhiMove& move = survey_.moves[next - 1];
    use_into(frame_.at(phi_inputs_[move.phi]), move.value);
  }
  locked_ = pending;
}

void Compiler::emit_phi(InstId id, const Inst& inst) {
  const Mem input = frame_.at(phi_inputs_[next_phi_--]);
  // The block may be a landing pad, which finds its exception in registers.
  if (!function_->pads.empty()) return put(inst.type, define_in_memory(id), {Source::Kind::Memory, Reg::None, input});
  define_loaded(id, inst.type, input);
}

void Compiler::emit_jump(BlockId target) {
  if (target != next_block_) code_.jump(Emitter::label_of(target));
}

void Compiler::emit_branch(const Inst& inst) {
  const FloatCondition condition = use_condition(inst.args[0]);
  const std::span<const BlockId> targets = function_->successors(inst.block);
  const bool jumps_if_true = targets[0] != next_block_;
  emitter_.jump_if(condition, jumps_if_true, Emitter::label_of(targets[!jumps_if_true]));
  emit_jump(targets[jumps_if_true]);
}

void Compiler::emit_switch(const Inst& inst) {
  const Reg value = use_register(inst.args[0]);
  SmallVector<Label, 32> targets;
  for (const BlockId target : function_->successors(inst.block)) targets.push_back(Emitter::label_of(target));
  emitter_.switch_on(inst, value, targets, take(kGeneralTemporaries), kScratch, Emitter::label_of(next_block_));
}

void Compiler::emit_select(InstId id, const Inst& inst) {
  const FloatCondition condition = use_condition(inst.args[0]);
  if (is_word(inst.type) && condition.parity == FloatCondition::Parity::Ignored) {
    const Reg if_true = use_register(inst.args[1]);
    const Reg result = result_from(id, inst.type, inst.args[2]);
    code_.emit(cmovcc(condition.condition), register_size(inst.type), result, if_true);
    return define(id, result);
  }
  const Source if_true = use(inst.args[1]);
  const auto choose = [&](const auto& result) {
    const Label done = code_.new_label();
    emitter_.jump_if(condition, false, done);
    put(inst.type, result, if_true);
    code_.bind(done);
  };
  if (inst.type == Type::F80) {
    const Mem result = define_in_memory(id);
    use_into(result, inst.args[2]);
    return choose(result);
  }
  const Reg result = result_from(id, inst.type, inst.args[2]);
  choose(result);
  define(id, result);
}

// The low bits of `value`, in a register of the kind that `type` needs.
void Compiler::emit_copy(InstId id, Type type, Value value) {
  if (type == Type::F80) return use_into(define_in_memory(id), value);
  if (is_word(type) == is_word(type_of(value))) return define(id, result_from(id, type, value));
  const Reg from = use_register(value);
  const Reg result = result_register(id);
  emitter_.move(type, result, from);
  define(id, result);
}

}  // namespace baseline
}  // namespace quern::codegen::x86_64
