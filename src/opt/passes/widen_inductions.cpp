// Induction widening: a 32-bit counter that cannot wrap and is extended to index memory becomes a 64-bit counter, and
// the arithmetic between the two is done in 64 bits. Other users get a truncation, which costs nothing.
#include "opt/analysis/induction.h"
#include "opt/analysis/ranges.h"
#include "opt/passes.h"

namespace quern::opt {
namespace {

constexpr u8 kMaxDistance = 5;

class Widener {
 public:
  explicit Widener(Body& body) : body_(body), function_(body.function) {}

  void run() {
    for_each_loop(body_, [&](const LoopView& loop, const Loop&) { find_counters(loop); });
    if (counters_.empty()) return;
    const Loops& loops = body_.loops();
    Table<InstId> extensions;
    Table<InstId> compares;
    for (const BlockId block : loops.order()) {
      if (!loops.loop_of(block)) continue;
      for (const InstId id : function_.insts_of(block)) {
        const Inst& inst = body_[id];
        if (inst.op == Op::ICmp) compares.push_back(id);
        if (inst.type == Type::I32) derive(id, loops);
        if (inst.type == Type::I64 && is_extension(inst.op) && can_widen(inst.args[0], inst.op))
          extensions.push_back(id);
      }
    }
    for (const InstId id : extensions) body_.replace(id, widen(body_[id].args[0], Op::SExt, id));
    for (const InstId id : compares) widen_compare(id, loops);
    for (const NarrowCounter& counter : counters_) {
      const InstId phi = counter.induction.phi;
      const InstId next = counter.induction.next;
      if (!states_[phi.index].wide) continue;
      body_.replace(next, body_.insert(next, Op::Trunc, Type::I32, states_[next.index].wide));
      body_.replace(
          phi, body_.insert(body_.first_ordinary(body_[phi].block), Op::Trunc, Type::I32, states_[phi.index].wide));
    }
  }

 private:
  struct NarrowCounter {
    Induction induction;
    BlockId preheader;
    LoopId loop;
  };
  struct State {
    Op extension = Op::Nop;  // the one that commutes with its arithmetic, if it is a counter or derived from one
    u8 distance = 0;
    u32 counter = 0;
    Value wide = {};
  };

  State state_of(Value value) const {
    return value.is_inst() && value.index() < states_.size() ? states_[value.index()] : State();
  }

  void find_counters(const LoopView& loop) {
    for (const InstId phi : body_.phis_of(loop.header)) {
      const std::optional<Induction> induction = loop.induction(phi);
      if (body_[phi].type != Type::I32 || !induction) continue;
      const Op extension = body_[induction->next].has(kNoSignedWrap) ? Op::SExt : bounded_extension(loop, phi);
      if (extension == Op::Nop) continue;
      states_.resize(function_.insts.size());
      states_[phi.index] = states_[induction->next.index] = {extension, 0, counters_.size()};
      counters_.push_back({*induction, loop.preheader, loop.id});
    }
  }

  // A counter that steps by one and stops at a limit does not wrap, whatever its flags say.
  Op bounded_extension(const LoopView& loop, InstId phi) const {
    const std::optional<Counter> counter = loop.counter();
    if (!counter || counter->induction.phi != phi || counter->step != 1 || !counter->tests_next) return Op::Nop;
    if (possible_bits(body_, counter->induction.start) >= static_cast<u64>(signed_max(Type::I32))) return Op::Nop;
    return counter->cond == Cond::SLt ? Op::SExt : counter->cond == Cond::ULt ? Op::ZExt : Op::Nop;
  }

  void derive(InstId id, const Loops& loops) {
    const Inst& inst = body_[id];
    const bool is_linear =
        (inst.op >= Op::Add && inst.op <= Op::Mul) || (inst.op == Op::Shl && inst.args[1].is_small());
    if (!is_linear || !inst.has(kNoSignedWrap) || state_of(id).extension != Op::Nop) return;
    for (const u32 side : {0, 1}) {
      const State source = state_of(inst.args[side]);
      if (source.extension != Op::SExt || source.distance == kMaxDistance) continue;
      const LoopId loop = counters_[source.counter].loop;
      const Value other = inst.args[1 - side];
      const bool is_invariant = !other.is_inst() || !loops.contains(loop, body_[other.inst()].block);
      if (!loops.contains(loop, inst.block) || (!is_invariant && state_of(other).extension != Op::SExt)) continue;
      states_.resize(function_.insts.size());
      states_[id.index] = {Op::SExt, static_cast<u8>(std::max(source.distance, state_of(other).distance) + 1),
                           source.counter};
      return;
    }
  }

  bool can_widen(Value value, Op extension) const {
    const Op own = state_of(value).extension;
    return own == extension || (own != Op::Nop && !(possible_bits(body_, value) & sign_bit(Type::I32)));
  }

  Value extend(Value value, Op extension, InstId before) { return body_.insert(before, extension, Type::I64, value); }

  // What is not a counter's is extended in front of `user`, for hoisting to move.
  Value widen(Value value, Op extension, InstId user) {
    const State state = state_of(value);
    if (state.extension == Op::Nop) return extend(value, extension, user);
    if (state.wide) return state.wide;
    if (state.distance == 0) {
      widen_counter(counters_[state.counter], state.extension);
      return state_of(value).wide;
    }
    Inst inst = body_[value.inst()];
    inst.type = Type::I64;
    for (Value& operand : std::span(inst.args, 2)) {
      operand = state_of(operand).extension == Op::SExt ? widen(operand, Op::SExt, {})
                                                        : extend(operand, Op::SExt, value.inst());
    }
    return states_[value.index()].wide = body_.insert(value.inst(), inst);
  }

  void widen_counter(const NarrowCounter& counter, Op extension) {
    const Induction& narrow = counter.induction;
    const InstId entry = function_[counter.preheader].last;
    const BlockId header = body_[narrow.phi].block;
    const InstId phi = body_.insert_phi(header, Type::I64, {}, {});
    const Value step = extend(narrow.step, Op::SExt, entry);
    const InstId next =
        body_.insert(narrow.next, {.op = Op::Add, .type = Type::I64, .flags = kNoSignedWrap, .args = {phi, step}});
    const Table<BlockId> from(function_.phi_blocks(body_[narrow.phi]));
    Table<Value> inputs;
    inputs.resize(from.size(), next);
    // An outer counter that is already wide needs no extension, but making one wide for this alone would not pay.
    const State start = state_of(narrow.start);
    inputs[0] = start.wide && start.extension == extension ? start.wide : extend(narrow.start, extension, entry);
    function_.set_phi_inputs(body_[phi], from, inputs);
    states_[narrow.phi.index].wide = phi;
    states_[narrow.next.index].wide = next;
  }

  void widen_compare(InstId id, const Loops& loops) {
    for (const u32 side : {0, 1}) {
      const State state = state_of(body_[id].args[side]);
      const Value other = body_[id].args[1 - side];
      if (!state.wide || state.distance != 0 || (state.extension == Op::ZExt && is_signed(body_[id].cond()))) continue;
      const NarrowCounter& counter = counters_[state.counter];
      if (!loops.contains(counter.loop, body_[id].block)) continue;
      if (other.is_inst() && loops.contains(counter.loop, body_[other.inst()].block)) continue;
      const State limit = state_of(other);
      const Value wide_limit = limit.wide && limit.extension == state.extension
                                   ? limit.wide
                                   : extend(other, state.extension, function_[counter.preheader].last);
      body_[id].args[side] = state.wide;
      body_[id].args[1 - side] = wide_limit;
      return;
    }
  }

  Body& body_;
  Function& function_;
  Table<NarrowCounter> counters_;
  Table<State> states_;
};

}  // namespace

void widen_inductions(Body& body) { Widener(body).run(); }

}  // namespace quern::opt
