// Removes a write if, on every path, its bytes are overwritten or their slot ends before anything may read them. Each
// write starts a forward search with a fixed budget.
#include "opt/analysis/alias.h"
#include "opt/analysis/cost.h"
#include "opt/debug_values.h"
#include "opt/passes.h"

namespace quern::opt {
namespace {

constexpr i32 kBudget = 120;

class StoreSearch {
 public:
  explicit StoreSearch(Body& body) : body_(body), function_(body.function), cfg_(body.cfg()), aliases_(body) {
    searched_.resize(function_.blocks.size());
  }

  bool is_dead(InstId write) {
    place_ = place_of(body_, body_[write]);
    passed_.clear();
    if (place_.object.is_slot() && !aliases_.is_read(place_.object.slot())) return true;
    if (place_.object.is_global() && body_.facts[place_.object.global()].is_unread) return true;
    budget_ = kBudget;
    SmallVector<InstId, 16> pending = {body_[write].next};
    while (!pending.empty()) {
      const InstId first = pending.pop_back();
      const Outcome outcome = scan(first);
      if (outcome == Outcome::Read) return false;
      if (outcome == Outcome::Killed) continue;
      // Other memory outlives the function, and another thread may be waiting for it while this one loops.
      const BlockId block = body_[first].block;
      const bool is_local = place_.object.is_slot();
      if (!is_local && function_.successors(block).empty()) return false;
      for (const BlockId next : function_.successors(block)) {
        if (--budget_ < 0 || (!is_local && cfg_.position(next) <= cfg_.position(block))) return false;
        if (std::exchange(searched_[next.index], write) != write) pending.push_back(function_[next].first);
      }
    }
    return true;
  }

  // After is_dead(): a debugger must not look at the slot where it would have held what was written.
  void hide_stale_bytes() {
    if (function_.bindings.empty() || !place_.object.is_slot()) return;
    passed_.empty() ? hide_slot(function_, place_.object.slot()) : hide_slot(function_, place_.object.slot(), passed_);
  }

 private:
  enum class Outcome : u8 { Untouched, Killed, Read };

  Outcome scan(InstId first) {
    for (InstId id = first; id; id = body_[id].next) {
      const Inst& inst = body_[id];
      // Past a new definition of its address, the place is another one.
      if (--budget_ < 0 || Value(id) == place_.base) return Outcome::Read;
      passed_.push_back(id);
      if (!has_trait(inst.op, kReads | kWrites)) continue;
      if (aliases_.may_read(inst, place_) || (!place_.object.is_slot() && may_leave(body_, inst))) return Outcome::Read;
      if (inst.op == Op::Load || has_trait(inst.op, kEffect)) continue;
      const bool ends_slot = is_slot_marker(inst.op) && inst.args[0] == place_.object;
      if (ends_slot || place_of(body_, inst).covers(place_)) return Outcome::Killed;
    }
    return Outcome::Untouched;
  }

  Body& body_;
  Function& function_;
  const Cfg& cfg_;
  const AliasAnalysis aliases_;
  Table<InstId> searched_;  // by block: the last write whose search came to it
  Table<InstId> passed_;    // by the latest search
  Place place_;
  i32 budget_ = 0;
};

}  // namespace

void remove_dead_stores(Body& body) {
  StoreSearch search(body);
  for (const BlockId block : body.cfg().order()) {
    for (const InstId id : body.function.insts_of(block)) {
      const Inst& inst = body[id];
      const bool is_write = inst.op == Op::Store || is_block_operation(inst.op);
      if (!is_write || inst.has(kVolatile) || !search.is_dead(id)) continue;
      search.hide_stale_bytes();
      body.function.unlink(id);
    }
  }
}

}  // namespace quern::opt
