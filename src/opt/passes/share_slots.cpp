// Lets slots that are never alive together use the same memory, and then drops the lifetime markers. Inlining would
// otherwise make a frame the sum of all its callees' frames.
#include <bitset>

#include "opt/analysis/alias.h"
#include "opt/debug_values.h"
#include "opt/passes.h"

namespace quern::opt {
namespace {

// Only the largest take part, which bounds the work for each block.
constexpr u32 kMaxSlots = 256;
using SlotSet = std::bitset<kMaxSlots>;

class Sharer {
 public:
  explicit Sharer(Body& body) : body_(body), function_(body.function), cfg_(body.cfg()) {}

  void run() {
    choose_candidates();
    if (candidates_.size() < 2) return;
    find_conflicts();
    Table<Value> replacements;
    replacements.resize(function_.slots.size());
    for (u32 host = 0; host < candidates_.size(); ++host) {
      if (replacements[candidates_[host].index]) continue;
      Slot& slot = function_[candidates_[host]];
      for (u32 guest = host + 1; guest < candidates_.size(); ++guest) {
        if (replacements[candidates_[guest].index] || conflicts_[host][guest]) continue;
        replacements[candidates_[guest].index] = candidates_[host];
        conflicts_[host] |= conflicts_[guest];
        const Slot& other = function_[candidates_[guest]];
        slot.alignment = std::max(slot.alignment, other.alignment);
        slot.has_array |= other.has_array;
        slot.has_char_array |= other.has_char_array;
      }
    }
    const auto replace = [&](Value& operand) {
      if (operand.is_slot() && replacements[operand.index()]) operand = replacements[operand.index()];
    };
    for (const BlockId block : cfg_.order()) {
      for (const InstId id : function_.insts_of(block)) function_.for_each_operand(body_[id], replace);
    }
    replace_bound_values(function_, replace);
  }

 private:
  struct Event {
    BlockId block;
    SlotId slot;
    bool ends;
  };

  // Any use starts a lifetime, since a jump may enter a scope past its SlotStart.
  void choose_candidates() {
    Table<bool> has_start;
    has_start.resize(function_.slots.size());
    for_each_object_use(body_, [&](Value object, InstId user, PointerUse use) {
      const Inst& inst = body_[user];
      if (!object.is_slot() || use == PointerUse::Derive || inst.op == Op::Phi) return;
      events_.push_back({inst.block, object.slot(), inst.op == Op::SlotEnd});
      if (inst.op == Op::SlotStart && !function_[object.slot()].stays_in_memory &&
          !std::exchange(has_start[object.index()], true)) {
        candidates_.push_back(object.slot());
      }
    });
    std::ranges::stable_sort(candidates_, std::greater(), [&](SlotId slot) { return function_[slot].size; });
    candidates_.truncate(std::min(candidates_.size(), kMaxSlots));
  }

  void find_conflicts() {
    Table<u32> bits;
    bits.resize(function_.slots.size(), kMaxSlots);
    for (u32 bit = 0; bit < candidates_.size(); ++bit) bits[candidates_[bit].index] = bit;
    conflicts_.resize(candidates_.size());
    FlatVector<SlotSet> alive_after;
    alive_after.resize(function_.blocks.size());
    for (bool changed = true; std::exchange(changed, false);) {
      const Event* event = events_.begin();
      for (const BlockId block : cfg_.order()) {
        SlotSet alive;
        for (const BlockId from : cfg_.predecessors(block)) alive |= alive_after[from.index];
        for (; event != events_.end() && event->block == block; ++event) {
          const u32 bit = bits[event->slot.index];
          if (bit == kMaxSlots) continue;
          alive[bit] = !event->ends;
          if (!event->ends) conflicts_[bit] |= alive;
        }
        changed |= std::exchange(alive_after[block.index], alive) != alive && cfg_.has_cycle();
      }
    }
    for (u32 a = 0; a < candidates_.size(); ++a) {
      for (u32 b = 0; b < a; ++b) conflicts_[a][b] = conflicts_[b][a] = conflicts_[a][b] || conflicts_[b][a];
    }
  }

  Body& body_;
  Function& function_;
  const Cfg& cfg_;
  Table<Event> events_;
  Table<SlotId> candidates_;  // the largest first
  FlatVector<SlotSet> conflicts_;
};

}  // namespace

void share_slots(Body& body) {
  if (body.function.slots.empty()) return;
  Sharer(body).run();
  for (const BlockId block : body.function.layout) {
    for (const InstId id : body.function.insts_of(block)) {
      if (is_slot_marker(body[id].op)) body.function.unlink(id);
    }
  }
}

}  // namespace quern::opt
