// Removes the instructions that no side effect depends on, cycles of phis included, and the markers of unused slots.
#include "opt/analysis/cost.h"
#include "opt/passes.h"

namespace quern::opt {

void remove_dead_code(Body& body) {
  Function& function = body.function;
  Table<bool> live;
  Table<bool> live_slots;
  Table<InstId> pending;
  live.resize(function.insts.size());
  live_slots.resize(function.slots.size());
  const auto mark = [&](Value value) {
    if (value.is_slot()) live_slots[value.index()] = true;
    if (value.is_inst() && !std::exchange(live[value.index()], true)) pending.push_back(value.inst());
  };
  for (const BlockId block : function.layout) {
    for (const InstId id : function.insts_of(block)) {
      if (is_slot_marker(body[id].op) || !has_side_effects(body, body[id])) continue;
      mark(id);
      while (!pending.empty()) function.for_each_operand(std::as_const(body[pending.pop_back()]), mark);
    }
  }
  for (const BlockId block : function.layout) {
    for (const InstId id : function.insts_of(block)) {
      const Inst& inst = body[id];
      if (!(is_slot_marker(inst.op) ? live_slots[inst.args[0].index()] : live[id.index])) function.unlink(id);
    }
  }
}

}  // namespace quern::opt
