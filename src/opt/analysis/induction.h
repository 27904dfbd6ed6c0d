// The parts of a loop that the loop passes work with: its preheader, its induction variables and its counting test.
#pragma once

#include "opt/body.h"

namespace quern::opt {

// Gives each loop one block outside it that jumps to its header, where it can have one. Returns the loops.
const Loops& add_preheaders(Body& body);

// phi = start on entry, and next = phi + step on each back edge.
struct Induction {
  InstId phi;
  InstId next;
  Value start;
  Value step;  // invariant
};

// The only latch goes round again while `tested cond limit`.
struct Counter {
  Induction induction;
  i64 step;
  bool tests_next;  // and otherwise the phi
  Cond cond;
  Value limit;  // invariant
  BlockId exit;
};

// Whether insert_repeat_count can tell how often the back edge is taken.
bool can_count_repeats(const Body& body, const Counter& counter);
// Gives an I64. For a loop that steps over its limit and wraps, it is less than the true count.
Value insert_repeat_count(Body& body, const Counter& counter, InstId before);

// A view that stays valid while edges change, so long as the analyses are not computed again.
class LoopView {
 public:
  LoopView(const Body& body, const Cfg& cfg, const Loops& loops, LoopId id);

  const LoopId id;
  const BlockId header;
  const std::span<const BlockId> blocks;
  BlockId preheader;  // none if there is none
  BlockId latch;      // none if there are several

  bool contains(BlockId block) const { return loops_.contains(id, block); }
  bool is_invariant(Value value) const { return !value.is_inst() || !contains(body_[value.inst()].block); }
  bool is_exiting(BlockId block) const;
  u32 size() const;
  // These need a preheader.
  std::optional<Induction> induction(Value phi) const;
  std::optional<Counter> counter() const;

 private:
  const Body& body_;
  const Loops& loops_;
};

// Calls visit(const LoopView&, const Loop&) for each loop with a preheader, inner ones first.
template <class Visit>
void for_each_loop(Body& body, const Visit& visit) {
  if (!body.cfg().has_cycle()) return;
  const Loops& loops = add_preheaders(body);
  const Cfg& cfg = body.cfg();
  for (u32 index = 0; index < loops.count(); ++index) {
    const LoopView loop(body, cfg, loops, LoopId(index));
    if (loop.preheader) visit(loop, loops[loop.id]);
  }
}

}  // namespace quern::opt
