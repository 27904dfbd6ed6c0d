// Moves work that gives the same value in every iteration to the loop's preheader, from inner loops outwards.
//
// A hoisted value holds a register for the whole loop. So in a large loop, or one with calls, only work that runs in
// every iteration moves; an interpreter's dispatch loop would otherwise spill what its cases can recompute.
#include "opt/analysis/alias.h"
#include "opt/analysis/cost.h"
#include "opt/analysis/induction.h"
#include "opt/passes.h"

namespace quern::opt {
namespace {

constexpr u32 kMaxWriters = 48;
constexpr u32 kMaxSizeForConditionalWork = 120;
// Of loops inside the one at hand. Summaries are remade for each level, so this keeps deep nests linear.
constexpr u32 kMaxHeight = 6;

// Whether it can raise a floating-point exception other than "inexact", which the program may test for or trap.
bool may_raise(const Inst& inst) {
  if (is_float_arithmetic(inst.op)) return true;
  return inst.op == Op::FCmp || inst.op == Op::FConvert || inst.op == Op::FToSI || inst.op == Op::FToUI;
}

class Hoister {
 public:
  Hoister(Body& body, const Loops& loops)
      : body_(body),
        function_(body.function),
        loops_(loops),
        dominators_(body.dominators()),
        aliases_(body),
        cold_(find_cold_blocks(body)) {}

  void run(const LoopView& loop, std::span<const BlockId> predecessors) {
    summarize(loop, predecessors);
    // Until the first way out, what is reached is sure to run whenever the loop is entered.
    bool is_certain = true;
    bool is_behind_exit = false;
    for (const BlockId block : loop.blocks) {
      const bool is_own = loops_.loop_of(block) == loop.id;
      const bool runs_every_time = dominators_.dominates(block, last_common_block_);
      is_certain &= is_own;
      const bool pays =
          is_own && (runs_every_time || (!cold_[block.index] && !has_calls_ && size_ <= kMaxSizeForConditionalWork));
      for (const InstId id : function_.insts_of(block)) {
        const bool needs_guard = (is_behind_exit || !runs_every_time) && may_raise(body_[id]);
        if (!pays || needs_guard || !can_hoist(loop, body_[id], is_certain && runs_every_time)) {
          is_certain &= !may_leave(body_, body_[id]);
          if (pays && size_ <= kMaxSizeForConditionalWork) split_address(loop, id);
          continue;
        }
        defer(id, loop);
      }
      for (const InstId id : pending_) {
        body_[id].block = block;
        body_.move(id, loop.preheader, function_[loop.preheader].last);
      }
      pending_.clear();
      is_behind_exit |= loop.is_exiting(block);
      is_certain &= !is_behind_exit;
    }
  }

 private:
  void summarize(const LoopView& loop, std::span<const BlockId> predecessors) {
    writers_.clear();
    size_ = 0;
    has_calls_ = false;
    for (const BlockId block : loop.blocks) {
      for (const InstId id : function_.insts_of(block)) {
        const Inst& inst = body_[id];
        size_ += !cold_[block.index];
        has_calls_ |= is_call(inst.op) && !cold_[block.index];
        if (has_trait(inst.op, kWrites) && writers_.size() <= kMaxWriters) writers_.push_back(id);
      }
    }
    last_common_block_ = predecessors.back();
    for (const BlockId from : predecessors) {
      if (loop.contains(from)) last_common_block_ = dominators_.common_dominator(last_common_block_, from);
    }
  }

  bool is_unwritten(const Place& place) const {
    if (place.object.is_global() && body_.facts[place.object.global()].contents) return true;
    return writers_.size() <= kMaxWriters &&
           std::ranges::none_of(writers_, [&](InstId writer) { return aliases_.may_write(body_[writer], place); });
  }

  bool can_hoist(const LoopView& loop, const Inst& inst, bool is_certain) {
    if (!has_trait(inst.op, kPure) && inst.op != Op::Load && inst.op != Op::Call) return false;
    bool is_invariant = !follows_rounding_mode(body_, inst);
    function_.for_each_operand(inst, [&](Value operand) { is_invariant &= loop.is_invariant(operand); });
    if (!is_invariant) return false;
    if (inst.op == Op::Call) {
      const Effects effects = body_.facts.effects(inst);
      return is_certain && effects.is_removable() && (effects.reads == 0 || has_no_writes()) &&
             body_[inst.next].op != Op::Result;
    }
    if (inst.op != Op::Load) return is_certain || can_speculate(body_, inst);
    const Place place = place_of(body_, inst);
    return !inst.has(kVolatile) && (is_certain || is_always_readable(body_, place)) && is_unwritten(place);
  }

  // base + (row + i << k) becomes (base + row << k) + (i << k), whose first part is invariant.
  void split_address(const LoopView& loop, InstId id) {
    const Inst address = body_[id];
    if (address.op != Op::Add || !address.has(kInBounds) || !loop.is_invariant(address.args[0])) return;
    const Inst scaled = body_.definition(address.args[1]);
    const bool is_scaled = scaled.op == Op::Shl && scaled.args[1].is_constant();
    const Inst sum = is_scaled ? body_.definition(scaled.args[0]) : scaled;
    if (sum.op != Op::Add || sum.has(kInBounds) || sum.args[1].is_constant() ||
        loop.is_invariant(sum.args[0]) == loop.is_invariant(sum.args[1]))
      return;
    const u32 fixed = loop.is_invariant(sum.args[0]) ? 0 : 1;
    const auto scale = [&](Value index) {
      return is_scaled ? body_.insert(id, Op::Shl, kPointer, index, scaled.args[1]) : index;
    };
    const Value offset = scale(sum.args[fixed]);
    const InstId base =
        body_.insert(id, {.op = Op::Add, .type = kPointer, .flags = kInBounds, .args = {address.args[0], offset}});
    if (is_scaled) defer(offset.inst(), loop);
    defer(base, loop);
    const Value index = scale(sum.args[1 - fixed]);
    body_[id].args[0] = base;
    body_[id].args[1] = index;
  }

  // Later instructions must see it as invariant at once, but the walk needs its links until the block is done.
  void defer(InstId id, const LoopView& loop) {
    pending_.push_back(id);
    body_[id].block = loop.preheader;
  }

  bool has_no_writes() const {
    return writers_.size() <= kMaxWriters && std::ranges::all_of(writers_, [&](InstId writer) {
             return is_call(body_[writer].op) && body_.facts.effects(body_[writer]).writes == 0;
           });
  }

  Body& body_;
  Function& function_;
  const Loops& loops_;
  const Dominators& dominators_;
  const AliasAnalysis aliases_;
  const Table<bool> cold_;
  Table<InstId> pending_;
  // Of the current loop.
  Table<InstId> writers_;
  u32 size_ = 0;
  bool has_calls_ = false;
  BlockId last_common_block_;  // of all the paths from the header back to it
};

}  // namespace

void hoist_invariants(Body& body) {
  if (!body.cfg().has_cycle()) return;
  const Loops& loops = add_preheaders(body);
  const Cfg& cfg = body.cfg();
  Hoister hoister(body, loops);
  Table<u32> heights;
  heights.resize(loops.count());
  for_each_loop(body, [&](const LoopView& view, const Loop& loop) {
    const u32 height = heights[view.id.index];
    if (loop.parent) heights[loop.parent.index] = std::max(heights[loop.parent.index], height + 1);
    if (height <= kMaxHeight) hoister.run(view, cfg.predecessors(view.header));
  });
}

}  // namespace quern::opt
