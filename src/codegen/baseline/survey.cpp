#include "codegen/baseline/survey.h"

namespace quern::codegen::baseline {

using namespace ir;

namespace {

constexpr u32 kMaxSkippedBlocks = 4;
// Saving and restoring a register costs about as much as this many accesses save.
constexpr u32 kMinVariableWeight = 4;
constexpr u32 kMaxVariableRegisters = 5;
// A value that crosses blocks never dies, however many of its uses have been emitted.
constexpr u32 kEndlessUses = u32{1} << 31;
constexpr u32 kLoopWeights[] = {1, 8, 32, 64};

template <class T>
void assign_zeros(FlatVector<T>& table, u32 size) {
  table.clear();
  std::memset(static_cast<void*>(table.extend(size)), 0, size * sizeof(T));
}

}  // namespace

// A jump with a location stays, since it may be all that a debugger has of its line.
inline BlockId Survey::skip_empty_blocks(BlockId target) const {
  const Function& function = *function_;
  for (u32 step = 0; step < kMaxSkippedBlocks; ++step) {
    const Inst& first = function[function[target].first];
    if (first.op != Op::Jump ||
        (first.location != 0 && emitter_->options.keeps_located_jumps && !emitter_->options.optimize))
      break;
    const BlockId next = function.successors(target)[0];
    if (function[function[next].first].op == Op::Phi) break;
    target = next;
  }
  return target;
}

void Survey::find_reached_blocks() {
  Function& function = *function_;
  const auto reach = [this](BlockId block) {
    if (!std::exchange(blocks[block.index].is_reached, true)) order.push_back(block);
  };
  order.clear();
  has_labels_ = false;
  reach(function.entry());
  for (const BlockId block : function.layout) {
    if (!function[block].label) continue;
    has_labels_ = true;
    reach(block);
  }
  while (!order.empty()) {
    const BlockId block = order.pop_back();
    if (jumps_indirectly(block)) continue;
    for (BlockId& target : function.successors(block)) reach(target = skip_empty_blocks(target));
  }
  for (const BlockId block : function.layout) {
    if (blocks[block.index].is_reached) order.push_back(block);
  }
}

void Survey::mark_crossing(InstId id) {
  ValueState& state = values[id.index];
  if (state.flags & ValueState::kCrossesBlocks) return;
  state.flags |= ValueState::kCrossesBlocks;
  state.uses += kEndlessUses;
  crossing.push_back(id);
}

void Survey::note_phi(InstId id) {
  const Function& function = *function_;
  const Inst& phi = function[id];
  for (u32 index = 0; index < phi.list_size(); ++index) {
    const BlockId from = function.phi_blocks(phi)[index];
    const Value value = function.list(phi)[index];
    if (!blocks[from.index].is_reached) continue;
    moves.push_back({phis.size(), value, blocks[from.index].first_move});
    blocks[from.index].first_move = moves.size();
    if (value.is_slot()) slots[value.index()].escapes = true;
    if (!value.is_inst()) continue;
    ++values[value.index()].uses;
    values[value.index()].flags |= ValueState::kFeedsPhi;
    if (function[value.inst()].block != from) mark_crossing(value.inst());
  }
  blocks[phi.block.index].first_phi = phis.size();
  phis.push_back(id);
}

void Survey::note_call(const Inst& inst) {
  const AbiValue* operand = emitter_->module[inst.signature()].operands.data();
  const Register* const registers = emitter_->machine.integer_arguments.data();
  for (const Value argument : function_->list(inst)) {
    if (argument.is_inst() && operand->place == AbiValue::Place::IntegerRegister) {
      values[argument.index()].reg = registers[operand->index];
    }
    ++operand;
  }
}

void Survey::walk_block(BlockId block, u32 weight) {
  const Function& function = *function_;
  const Inst* const insts = function.insts.data();
  ValueState* const states = values.data();
  SlotState* const slot_states = slots.data();
  i32 position = position_;
  i32 last_call = position;
  u32 live = 0;
  u32 spilled = 0;  // bytes, since nothing was live

  const auto use = [&](Value value) {
    if (value.is_inst()) {
      ValueState& state = states[value.index()];
      ++state.uses;
      if (insts[value.index()].block != block) [[unlikely]] {
        mark_crossing(value.inst());
      } else if (!(state.flags & ValueState::kUsedInBlock)) {
        state.flags |= ValueState::kUsedInBlock;
        state.home = position;
        ++live;
      }
    } else if (value.is_slot()) {
      slot_states[value.index()].escapes = true;
    }
  };
  const auto access = [&](const Inst& inst, Type type) -> SlotState& {
    SlotState& slot = slot_states[inst.args[0].index()];
    slot.weight += weight;
    if (slot.type != type || inst.imm != 0 || inst.flags != 0) [[unlikely]] {
      slot.is_not_scalar |= slot.is_used || inst.imm != 0 || inst.flags != 0;
      slot.escapes |= !Emitter::fits_relocation(inst.imm);
      slot.is_used = true;
      slot.type = type;
    }
    return slot;
  };

  for (InstId id = function[block].last; id; id = insts[id.index].previous) {
    const Inst& inst = insts[id.index];
    ValueState& state = states[id.index];
    ++position;
    if (state.flags & ValueState::kUsedInBlock) {
      if (last_call > state.home || inst.type == Type::F80) [[unlikely]] {
        spilled += size_of(inst.type) > 8 ? 24 : 8;
        spill_estimate = std::max(spill_estimate, spilled);
      }
      if (--live == 0) spilled = 0;
    }
    if (inst.op == Op::Load && inst.args[0].is_slot()) {
      if (access(inst, inst.type).next_store <= state.home && inst.flags == 0)
        state.flags |= ValueState::kSlotIsUnchanged;
      continue;
    }
    if (inst.op == Op::Load) {
      use(inst.args[0]);
      continue;
    }
    if (inst.op == Op::Store && inst.args[0].is_slot()) {
      access(inst, function.type_of(inst.args[1])).next_store = position;
      use(inst.args[1]);
      continue;
    }
    const OpInfo info = kOpInfo[static_cast<u8>(inst.op)];
    if (info.traits & (kHasList | kEffect) || inst.op == Op::ThreadAddress) {
      if (inst.op == Op::Phi) {
        note_phi(id);
        continue;
      }
      needs.note(*emitter_, inst);
      if (inst.op == Op::Asm) asms.push_back(id);
      if (is_call(inst.op)) note_call(inst);
      if (inst.op != Op::Return) last_call = position;
      if (info.traits & kHasList) {
        for (const Value value : function.list(inst)) use(value);
      }
    } else if (inst.op == Op::Result) {
      // An invoke makes its results, so they leave its block.
      if (insts[inst.args[0].index()].block != block) mark_crossing(id);
      continue;
    } else if (inst.op == Op::SlotStart || inst.op == Op::SlotEnd) {
      continue;
    }
    if (info.operand_count >= 1) use(inst.args[0]);
    if (info.operand_count >= 2) use(inst.args[1]);
    if (info.operand_count >= 3) use(inst.args[2]);
  }
  position_ = position;
}

// longjmp would restore an old value to a register, and inline assembly may want any register for itself.
void Survey::choose_variable_registers() {
  const Machine& machine = emitter_->machine;
  const bool may_promote = !needs.returns_twice && !needs.has_inline_asm;
  SmallVector<u32, kMaxVariableRegisters + 1> best;
  bool needs_aligned_base = emitter_->attributes & kAttrRealignStack;
  for (u32 index = 0; index < slots.size(); ++index) {
    SlotState& state = slots[index];
    const Slot& slot = function_->slots[index];
    state.reg = Register();
    needs.has_escaping_slot |= state.escapes;
    if (slot.alignment > 8) {
      // Such a slot may have no frame offset for a value to stand for.
      needs_aligned_base |= slot.alignment > 16;
      state.escapes |= state.is_used;
    }
    state.is_used |= state.escapes || slot.stays_in_memory;
    if (!may_promote || state.weight < kMinVariableWeight || state.escapes || state.is_not_scalar ||
        slot.stays_in_memory || !is_word(state.type)) {
      continue;
    }
    u32 rank = best.size();
    while (rank > 0 && slots[best[rank - 1]].weight < state.weight) --rank;
    best.insert(rank, index);
    if (best.size() > kMaxVariableRegisters) best.pop_back();
  }
  variable_regs = 0;
  RegSet free = machine.callee_saved & machine.general & ~bit(machine.frame_pointer);
  if (needs_aligned_base) free &= ~bit(Frame::usual_aligned_base(machine));
  for (u32 rank = 0; rank < best.size() && free != 0; ++rank, free &= free - 1) {
    slots[best[rank]].reg = first_reg(free);
    slots[best[rank]].is_used = false;
    variable_regs |= bit(first_reg(free));
  }
}

void Survey::run(const Emitter& emitter) {
  emitter_ = &emitter;
  function_ = emitter.function;
  const Function& function = *function_;
  assign_zeros(blocks, function.blocks.size());
  assign_zeros(values, function.insts.size());
  assign_zeros(slots, function.slots.size());
  crossing.clear();
  phis.clear();
  moves.clear();
  asms.clear();
  needs = {};
  spill_estimate = 0;
  position_ = 0;
  find_reached_blocks();

  // A loop is taken to run from the target of a backward edge to the last such edge.
  u32 depth = 0;
  for (u32 index = order.size(); index-- > 0;) {
    const BlockId block = order[index];
    if (!jumps_indirectly(block)) {
      for (const BlockId target : function.successors(block)) {
        BlockState& state = blocks[target.index];
        if (!state.is_walked && !std::exchange(state.is_loop_head, true)) ++depth;
      }
    }
    walk_block(block, kLoopWeights[std::min<u32>(depth, std::size(kLoopWeights) - 1)]);
    blocks[block.index].is_walked = true;
    depth -= blocks[block.index].is_loop_head;
  }
  choose_variable_registers();
}

}  // namespace quern::codegen::baseline
