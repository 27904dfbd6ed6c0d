#include "lower/coroutine_frame.h"

namespace quern::lower {

namespace {

using ir::BlockId;
using ir::Inst;
using ir::InstId;
using ir::Op;
using ir::Value;

// All that `operator new` promises.
constexpr u32 kFrameAlignment = 16;

// The first instruction before which the value of `id` can be stored.
InstId point_after(const ir::Function& function, InstId id) {
  const Inst& inst = function[id];
  InstId next = inst.op == Op::Invoke ? function[function.successors(inst.block)[0]].first : inst.next;
  while (function[next].op == Op::Phi || function[next].op == Op::Result || function[next].op == Op::LandingPad)
    next = function[next].next;
  return next;
}

}  // namespace

u64 CoroutineFrame::reserve(u64 size, u32 alignment) {
  const u64 offset = align_up(size_, std::max(alignment, 1u));
  size_ = offset + size;
  return offset;
}

void CoroutineFrame::keep_on_stack(Mark first, Mark last) {
  while (!transient_.empty() && transient_.back().first.insts >= first.insts &&
         transient_.back().first.slots >= first.slots)
    transient_.pop_back();
  transient_.push_back({first, last});
}

bool CoroutineFrame::take_lasting_values(ir::Builder& builder, Value frame) {
  const ir::Function& function = builder.function();
  FlatVector<bool> inst_stays, slot_stays;
  inst_stays.assign(function.insts.size(), false);
  slot_stays.assign(function.slots.size(), false);
  for (const Range& range : transient_) {
    std::fill(inst_stays.begin() + range.first.insts, inst_stays.begin() + range.last.insts, true);
    std::fill(slot_stays.begin() + range.first.slots, slot_stays.begin() + range.last.slots, true);
  }
  move_values(builder, frame, inst_stays);
  move_slots(builder, frame, slot_stays);
  builder.suspend_block();
  return std::none_of(function.insts.begin(), function.insts.end(),
                      [](const Inst& inst) { return inst.op == Op::Alloca; });
}

void CoroutineFrame::move_values(ir::Builder& builder, Value frame, std::span<const bool> stays) {
  ir::Function& function = builder.function();
  FlatVector<u64> homes;  // by instruction; 0 for none
  homes.assign(stays.size(), 0);
  const auto reload = [&](Value value, InstId user) {
    if (!value.is_inst() || value.index() >= stays.size() || stays[value.index()]) return value;
    const Inst definition = function[value.inst()];
    if (definition.block == function[user].block || definition.block == function.entry()) return value;
    u64& home = homes[value.index()];
    if (home == 0) {
      home = reserve(size_of(definition.type), size_of(definition.type));
      builder.insert_before(point_after(function, value.inst()));
      builder.store(value, frame, home);
    }
    builder.insert_before(user);
    return builder.load(definition.type, frame, home);
  };

  for (u32 index = 0; index < stays.size(); ++index) {
    const InstId id(index);
    if (!function[id].block || function[id].op == Op::Result) continue;
    // Adding instructions moves them, so the operands are copied out and back.
    SmallVector<Value, 8> operands;
    function.for_each_operand(function[id], [&](Value& operand) { operands.push_back(operand); });
    for (u32 position = 0; position < operands.size(); ++position) {
      const bool is_phi = function[id].op == Op::Phi;
      operands[position] =
          reload(operands[position], is_phi ? function[function.phi_blocks(function[id])[position]].last : id);
    }
    u32 position = 0;
    function.for_each_operand(function[id], [&](Value& operand) { operand = operands[position++]; });
  }
}

void CoroutineFrame::move_slots(ir::Builder& builder, Value frame, std::span<const bool> stays) {
  ir::Function& function = builder.function();
  const u32 inst_count = function.insts.size();
  builder.insert_before(function[function.entry()].last);
  FlatVector<Value> addresses;
  for (u32 index = 0; index < stays.size(); ++index) {
    const ir::Slot slot = function.slots[index];
    Value& address = addresses.push_back(ir::SlotId(index));
    if (stays[index]) continue;
    const u32 slack = slot.alignment > kFrameAlignment ? slot.alignment - kFrameAlignment : 0;
    address = builder.offset(frame, reserve(slot.size + slack, std::min(slot.alignment, kFrameAlignment)) + slack);
    if (slack != 0) address = builder.binary(Op::And, address, builder.integer(ir::kPointer, -i64{slot.alignment}));

    // A debugger finds the variable through what is left on the stack.
    const bool is_named = slot.stays_in_memory && !slot.holds_address;
    function.slots[index] = {};
    if (!is_named) continue;
    function.slots[index] = {.size = size_of(ir::kPointer),
                             .alignment = size_of(ir::kPointer),
                             .stays_in_memory = true,
                             .holds_address = true,
                             .variable = slot.variable};
    builder.store(address, ir::SlotId(index));
  }
  for (u32 index = 0; index < inst_count; ++index) {
    Inst& inst = function.insts[index];
    if (!inst.block) continue;
    const bool is_hint = inst.op == Op::SlotStart || inst.op == Op::SlotEnd;
    if (is_hint && !stays[inst.args[0].index()]) function.unlink(InstId(index));
    function.for_each_operand(inst, [&](Value& operand) {
      if (operand.is_slot()) operand = addresses[operand.index()];
    });
  }
  for (ir::VariableValue& binding : function.bindings) {
    if (binding.value.is_slot()) binding.value = addresses[binding.value.index()];
  }
}

}  // namespace quern::lower
