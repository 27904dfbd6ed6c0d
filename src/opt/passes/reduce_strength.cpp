// Strength reduction: a linear function of a counter that needs a multiplication, such as the address of a[i * n] or of
// the ith large struct, becomes a counter of its own. Scales that addressing can apply are left alone.
#include "opt/analysis/induction.h"
#include "opt/passes.h"

namespace quern::opt {
namespace {

// Each takes a register.
constexpr u32 kMaxNewCounters = 4;
constexpr u8 kMaxDistance = 6;
constexpr i32 kMaxAddressShift = 3;

class Reducer {
 public:
  explicit Reducer(Body& body)
      : body_(body), function_(body.function), dominators_(body.dominators()), uses_(body.count_uses()) {
    states_.resize(function_.insts.size());
  }

  void run(const LoopView& loop) {
    if (!loop.latch) return;
    loop_ = &loop;
    Table<InstId> costly;
    for (const BlockId block : loop.blocks) {
      if (!dominators_.dominates(block, loop.latch)) continue;
      for (const InstId id : function_.insts_of(block)) {
        classify(id);
        if (is_linear(id) && states_[id.index].is_costly) costly.push_back(id);
      }
    }
    // Only the ends of chains become counters: those with a user that is not linear itself.
    u32 count = 0;
    for (const InstId id : costly) {
      if (states_[id.index].linear_uses == uses_[id.index] || ++count > kMaxNewCounters) continue;
      make_counter(id);
    }
    for (const auto [id, phi] : replacements_) body_.replace(id, phi.inst());
    replacements_.clear();
  }

 private:
  struct State {
    LoopId loop = {};  // it is linear in this loop
    u8 distance = 0;
    bool is_costly = false;
    u32 linear_uses = 0;
  };
  struct Replacement {
    InstId id;
    Value phi;
  };

  bool is_linear(Value value) const {
    return value.is_inst() && value.index() < states_.size() && states_[value.index()].loop == loop_->id;
  }

  void classify(InstId id) {
    const Inst& inst = body_[id];
    if (id.index >= states_.size() || !is_word(inst.type)) return;
    if (inst.op == Op::Phi) {
      if (loop_->induction(id)) states_[id.index].loop = loop_->id;
      return;
    }
    const bool shifts = inst.op == Op::Shl && inst.args[1].is_small();
    if (!shifts && inst.op != Op::Add && inst.op != Op::Mul && inst.op != Op::Sub) return;
    const u32 side = is_linear(inst.args[0]) ? 0 : 1;
    if (!is_linear(inst.args[side]) || !loop_->is_invariant(body_.resolve(inst.args[1 - side]))) return;
    State& source = states_[inst.args[side].index()];
    // A constant offset is better applied to a shared counter.
    if (source.distance == kMaxDistance || (source.is_costly && inst.op == Op::Add && inst.args[1].is_constant()))
      return;
    const Inst scaled = body_.definition(inst.args[side]);
    const bool adds_large_scale =
        inst.has(kInBounds) && scaled.op == Op::Shl && scaled.args[1].small_value() > kMaxAddressShift;
    states_[id.index] = {loop_->id, static_cast<u8>(source.distance + 1),
                         source.is_costly || inst.op == Op::Mul || adds_large_scale};
    ++source.linear_uses;
  }

  // The value in the first iteration, and what each one adds to it.
  std::array<Value, 2> start_and_step(InstId id) {
    if (body_[id].op == Op::Phi) {
      const Induction induction = *loop_->induction(id);
      return {induction.start, induction.step};
    }
    Inst inst = body_[id];
    const InstId entry = function_[loop_->preheader].last;
    const u32 side = is_linear(inst.args[0]) ? 0 : 1;
    auto [start, step] = start_and_step(inst.args[side].inst());
    inst.flags &= kInBounds;
    inst.args[side] = start;
    start = body_.insert(entry, inst);
    if (inst.op == Op::Mul || inst.op == Op::Shl) {
      inst.args[side] = step;
      step = body_.insert(entry, inst);
    } else if (inst.op == Op::Sub && side == 1) {
      step = body_.insert(entry, Op::Neg, inst.type, step);
    }
    return {start, step};
  }

  void make_counter(InstId id) {
    const Type type = body_[id].type;
    const auto [start, step] = start_and_step(id);
    const InstId phi = body_.insert_phi(loop_->header, type, {}, {});
    const Value next = body_.insert(function_[loop_->latch].last, Op::Add, type, phi, step);
    function_.set_phi_inputs(body_[phi], std::array{loop_->preheader, loop_->latch}, std::array{start, next});
    replacements_.push_back({id, phi});
  }

  Body& body_;
  Function& function_;
  const Dominators& dominators_;
  const Table<u32> uses_;
  Table<State> states_;
  Table<Replacement> replacements_;
  const LoopView* loop_ = nullptr;
};

}  // namespace

void reduce_strength(Body& body) {
  if (!body.cfg().has_cycle()) return;
  add_preheaders(body);
  Reducer reducer(body);
  for_each_loop(body, [&](const LoopView& view, const Loop& loop) {
    if (loop.is_innermost) reducer.run(view);
  });
}

}  // namespace quern::opt
