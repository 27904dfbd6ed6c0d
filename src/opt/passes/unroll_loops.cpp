// Removes the back edge of inner loops that do not need one: a small loop with a few known iterations is written out
// in full, and a loop that certainly ends and leaves nothing behind runs only once, for dead-code to remove. One that
// leaves only what follows from its counters runs just its last iteration.
#include "opt/analysis/cost.h"
#include "opt/analysis/induction.h"
#include "opt/cloner.h"
#include "opt/fold/constants.h"
#include "opt/passes.h"

namespace quern::opt {
namespace {

constexpr u32 kMaxTrips = 16;
// What the counter, its test and the branch cost, which unrolling saves.
constexpr u32 kLoopOverhead = 3;

u32 size_limit(const Body& body) { return body.optimizes_size() ? 6 : body.level == Level::O3 ? 240 : 64; }

std::optional<u32> count_trips(Body& body, const Counter& counter) {
  const Induction& induction = counter.induction;
  const Type type = body[induction.phi].type;
  Value value = induction.start;
  if (!value.is_constant() || !counter.limit.is_constant()) return std::nullopt;
  for (u32 trips = 1; trips <= kMaxTrips; ++trips) {
    const Value next = evaluate(body, {.op = Op::Add, .type = type, .args = {value, induction.step}});
    const Inst test{.op = Op::ICmp,
                    .type = type,
                    .detail = static_cast<u8>(counter.cond),
                    .args = {counter.tests_next ? next : value, counter.limit}};
    if (body.word_constant(evaluate(body, test)) == 0) return trips;
    value = next;
  }
  return std::nullopt;
}

// Even with wrapping, the counter comes to a value that fails the test.
bool certainly_ends(const Counter& counter) {
  const Cond cond = counter.cond;
  const bool is_strict =
      cond == Cond::Ne || cond == Cond::SLt || cond == Cond::SGt || cond == Cond::ULt || cond == Cond::UGt;
  return counter.step % 2 != 0 && is_strict;
}

class Unroller {
 public:
  explicit Unroller(Body& body) : body_(body), function_(body.function) {}

  void plan(const LoopView& loop, const Loops& loops, const Cfg& cfg) {
    const std::optional<Counter> counter = loop.counter();
    if (!counter) return;
    if (certainly_ends(*counter) && is_idle(loop, cfg) && (!has_results(loop, loops) || skip_to_last(loop, *counter))) {
      plans_.push_back({loop.blocks, loop.latch, counter->exit, 1});
      return;
    }
    const std::optional<u32> trips = count_trips(body_, *counter);
    if (!trips) return;
    const u32 size = std::max(loop.size(), kLoopOverhead) - kLoopOverhead;
    const auto can_copy = [&](BlockId block) { return can_duplicate(body_, block) && !has_call(block); };
    if (*trips == 1 || (size * *trips <= size_limit(body_) && std::ranges::all_of(loop.blocks, can_copy))) {
      plans_.push_back({loop.blocks, loop.latch, counter->exit, *trips});
    }
  }

  void apply() {
    Cloner cloner(body_);
    Table<BlockId> copies;
    copies.resize(function_.blocks.size());
    for (const Plan& plan : plans_) {
      // Iterations are made from the last to the first, which is the original.
      BlockId following = plan.exit;
      for (u32 trip = 1; trip < plan.trips; ++trip) {
        for (const BlockId block : plan.blocks) copies[block.index] = cloner.clone(block);
        for (const BlockId block : plan.blocks) {
          for (BlockId& next : function_.successors(copies[block.index])) {
            if (copies[next.index]) next = copies[next.index];
          }
        }
        body_.jump(copies[plan.latch.index], following);
        following = copies[plan.blocks[0].index];
      }
      body_.jump(plan.latch, following);
      for (const BlockId block : plan.blocks) copies[block.index] = {};
    }
    cloner.finish();
  }

 private:
  struct Plan {
    std::span<const BlockId> blocks;
    BlockId latch;
    BlockId exit;
    u32 trips;
  };

  bool has_call(BlockId block) const {
    for (const InstId id : function_.insts_of(block)) {
      if (body_[id].op == Op::Call) return true;
    }
    return false;
  }

  bool is_idle(const LoopView& loop, const Cfg& cfg) {
    for (const BlockId block : loop.blocks) {
      if (block != loop.latch && loop.is_exiting(block)) return false;
      const bool closes_cycle = cfg.position(cfg.predecessors(block).back()) >= cfg.position(block);
      if (block != loop.header && closes_cycle) return false;
      for (const InstId id : function_.insts_of(block)) {
        const Op op = body_[id].op;
        if (op == Op::Invoke || (!is_terminator(op) && has_side_effects(body_, body_[id]))) return false;
      }
    }
    return true;
  }

  bool has_results(const LoopView& loop, const Loops& loops) {
    if (is_used_outside_.empty()) find_outside_uses(loops);
    return is_used_outside_[loop.id.index];
  }

  // Starts each of the header's phis with its value in the last iteration, if all are inductions.
  bool skip_to_last(const LoopView& loop, const Counter& counter) {
    if (std::abs(counter.step) != 1 || !can_count_repeats(body_, counter)) return false;
    SmallVector<Induction> inductions;
    for (const InstId phi : body_.phis_of(loop.header)) {
      const std::optional<Induction> induction = loop.induction(phi);
      if (!induction) return false;
      inductions.push_back(*induction);
    }
    const InstId end = function_[loop.preheader].last;
    const Value repeats = insert_repeat_count(body_, counter, end);
    for (const Induction& induction : inductions) {
      const Type type = body_[induction.phi].type;
      const Value count = type == Type::I64 ? repeats : body_.insert(end, Op::Trunc, type, repeats);
      const Value distance = body_.insert(end, Op::Mul, type, count, induction.step);
      const Value last = body_.insert(end, Op::Add, type, induction.start, distance);
      function_.list(body_[induction.phi])[0] = last;
    }
    return true;
  }

  void find_outside_uses(const Loops& loops) {
    is_used_outside_.resize(loops.count());
    for (const BlockId block : loops.order()) {
      for (const InstId id : function_.insts_of(block)) {
        function_.for_each_operand(body_[id], [&](Value operand) {
          const LoopId home = operand.is_inst() ? loops.loop_of(body_[operand.inst()].block) : LoopId();
          if (home && !loops.contains(home, block)) is_used_outside_[home.index] = true;
        });
      }
    }
  }

  Body& body_;
  Function& function_;
  Table<Plan> plans_;
  Table<bool> is_used_outside_;  // by innermost loop
};

}  // namespace

void unroll_loops(Body& body) {
  Unroller unroller(body);
  for_each_loop(body, [&](const LoopView& view, const Loop& loop) {
    if (loop.is_innermost) unroller.plan(view, body.loops(), body.cfg());
  });
  unroller.apply();
}

}  // namespace quern::opt
