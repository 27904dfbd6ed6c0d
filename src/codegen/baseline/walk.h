// The baseline compiler's loop over the instructions of a block. It is compiled into each target's choice of code for
// an instruction, so that there is no call between the two.
#pragma once

#include "codegen/baseline/values.h"

namespace quern::codegen::baseline {

// Over a quarter of all instructions read a variable, and need no code.
[[gnu::always_inline]] inline bool Compiler::stand_for_variable(ValueState& state, const Inst& load) {
  if (state.flags != (ValueState::kUsedInBlock | ValueState::kSlotIsUnchanged)) return false;
  const SlotState& slot = survey_.slots[load.args[0].index()];
  if (slot.escapes) return false;
  state.place = slot.reg.exists() ? Place::Borrowed : Place::Home;
  state.reg = slot.reg;
  if (!slot.reg.exists()) state.home = frame_->slot_offset(load.args[0].slot()) + load.imm;
  return true;
}

template <class Emit>
void Compiler::walk_block(ir::BlockId block, const Emit& emit) {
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
      emitter_.recorder.note_location(inst.location);
    }
    if (inst.op == Op::Load && stand_for_variable(values[id.index], inst)) continue;
    locked_ = std::exchange(locked_for_next_, 0);
    if (id == before_moves) emit_phi_moves(block);
    if (has_trait(inst.op, ir::kPure) && values[id.index].uses == 0) [[unlikely]] {
      for (u32 index = 0; index < operand_count(inst.op); ++index) release(inst.args[index]);
    } else {
      emit(id, inst);
    }
  }
}

[[gnu::always_inline]] inline void Compiler::emit_common(InstId id, const Inst& inst) {
  switch (inst.op) {
  case Op::Copy:
  case Op::Trunc:
  case Op::Bitcast: return emit_copy(id, inst.type, inst.args[0]);
  case Op::MemCopy:
  case Op::MemSet: return emit_block_operation(inst);
  case Op::Prefetch: return emitter_.prefetch(inst, use_address(inst.args[0]));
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
  case Op::DebugTrap: return emitter_.debug_trap();
  case Op::Jump: return emit_jump(function_->successors(inst.block)[0]);
  case Op::Switch: return emit_switch(inst);
  case Op::IndirectJump: return emitter_.transfer(Transfer::Jump, use_register(inst.args[0]));
  case Op::Return: return emit_return(inst);
  // The instruction also keeps the return address of a call that does not return within this function.
  case Op::Unreachable:
  case Op::Trap: return emitter_.trap();
  case Op::Nop:
  case Op::Result:
  case Op::SlotStart:
  case Op::SlotEnd: return;
  default: QUERN_UNREACHABLE("an operation was not legalized");
  }
}

template <class JumpIf>
void Compiler::emit_branch(const Inst& inst, const JumpIf& jump_if) {
  const std::span<const ir::BlockId> targets = function_->successors(inst.block);
  const bool jumps_if_true = targets[0] != next_block_;
  jump_if(jumps_if_true, Emitter::label_of(targets[!jumps_if_true]));
  emit_jump(targets[jumps_if_true]);
}

}  // namespace quern::codegen::baseline
