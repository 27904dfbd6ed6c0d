// Preheaders, and the recognition of induction variables.
#include "opt/analysis/induction.h"

#include "opt/analysis/cost.h"

namespace quern::opt {
namespace {

BlockId make_preheader(Body& body, const Cfg& cfg, const LoopView& loop) {
  Function& function = body.function;
  const std::span<const BlockId> predecessors = cfg.predecessors(loop.header);
  Table<BlockId> entries;
  for (const BlockId from : predecessors) {
    if (!loop.contains(from)) entries.push_back(from);
  }
  const BlockId preheader = body.add_block(entries[0]);
  function[preheader].is_cold = function[loop.header].is_cold;
  body.jump(preheader, loop.header);
  if (entries.size() == 1) return preheader;
  // The first predecessor is always a way in. Within a cycle that is not a loop, another may come after the latches.
  for (const InstId phi : body.phis_of(loop.header)) {
    Table<Value> inputs;
    for (const BlockId from : entries)
      inputs.push_back(function.list(body[phi])[body.predecessor_index(loop.header, from)]);
    const bool agree = std::ranges::all_of(inputs, [&](Value input) { return input == inputs[0]; });
    const Value merged = agree ? inputs[0] : body.insert_phi(preheader, body[phi].type, entries, inputs);
    function.list(body[phi])[0] = merged;
  }
  return preheader;
}

// `i <= 9` is `i < 10`.
void make_strict(Cond& cond, Value& limit) {
  if (!limit.is_small() || limit.small_type() < Type::I32) return;
  const bool is_upper = cond == Cond::SLe || cond == Cond::ULe;
  const i32 moved = limit.small_value() + (is_upper ? 1 : -1);
  if ((!is_upper && cond != Cond::SGe && cond != Cond::UGe) || !Value::fits_small(moved)) return;
  if (!is_signed(cond) && (moved < 0) != (limit.small_value() < 0)) return;
  cond = inverse(swapped(cond));
  limit = Value::small(limit.small_type(), moved);
}

}  // namespace

const Loops& add_preheaders(Body& body) {
  const Loops& loops = body.loops();
  const Cfg& cfg = body.cfg();
  Table<BlockId> preheaders;
  for (u32 index = 0; index < loops.count(); ++index) {
    const LoopView loop(body, cfg, loops, LoopId(index));
    if (loop.preheader || body.is_pinned(loop.header)) continue;
    preheaders.resize(loops.count());
    preheaders[index] = make_preheader(body, cfg, loop);
  }
  if (preheaders.empty()) return loops;
  for (const BlockId block : cfg.order()) {
    for (BlockId& next : body.function.successors(block)) {
      const LoopId id = loops.loop_of(next);
      if (loops.is_header(next) && preheaders[id.index] && !loops.contains(id, block)) next = preheaders[id.index];
    }
  }
  return body.loops();
}

LoopView::LoopView(const Body& body, const Cfg& cfg, const Loops& loops, LoopId id)
    : id(id), header(loops[id].header), blocks(loops.blocks(id)), body_(body), loops_(loops) {
  u32 entry_count = 0;
  u32 latch_count = 0;
  for (const BlockId from : cfg.predecessors(header)) {
    ++(contains(from) ? latch_count : entry_count);
    (contains(from) ? latch : preheader) = from;
  }
  if (latch_count > 1) latch = {};
  if (entry_count > 1 || body.function.terminator(preheader).op != Op::Jump) preheader = {};
}

bool LoopView::is_exiting(BlockId block) const {
  return !std::ranges::all_of(body_.function.successors(block), [&](BlockId next) { return contains(next); });
}

u32 LoopView::size() const {
  u32 size = 0;
  for (const BlockId block : blocks) size += size_of_block(body_.function, block);
  return size;
}

std::optional<Induction> LoopView::induction(Value value) const {
  const Inst phi = body_.definition(value);
  if (phi.op != Op::Phi || phi.block != header || !is_word(phi.type)) return std::nullopt;
  // The preheader comes first.
  const std::span<const Value> inputs = body_.function.list(phi);
  if (!std::ranges::all_of(inputs.subspan(2), [&](Value input) { return input == inputs[1]; })) return std::nullopt;
  const Inst next = body_.definition(inputs[1]);
  for (const u32 side : {0, 1}) {
    if (next.op == Op::Add && next.args[side] == value && is_invariant(next.args[1 - side])) {
      return Induction{value.inst(), inputs[1].inst(), inputs[0], next.args[1 - side]};
    }
  }
  return std::nullopt;
}

std::optional<Counter> LoopView::counter() const {
  if (!latch || body_.function.terminator(latch).op != Op::Branch || !is_exiting(latch)) return std::nullopt;
  const Value condition = body_.function.terminator(latch).args[0];
  const Inst compare = body_.definition(condition);
  const bool is_plain = compare.op != Op::ICmp;
  Value tested = is_plain ? condition : compare.args[0];
  Value limit = is_plain ? Value::small(body_.type_of(condition), 0) : compare.args[1];
  Cond cond = is_plain ? Cond::Ne : compare.cond();
  if (is_invariant(tested)) {
    std::swap(tested, limit);
    cond = swapped(cond);
  }
  const bool tests_next = body_.op_of(tested) == Op::Add;
  const std::optional<Induction> found = induction(tests_next ? body_[tested.inst()].args[0] : tested);
  if (!found || !is_invariant(limit) || !found->step.is_small() || (tests_next && Value(found->next) != tested))
    return std::nullopt;
  const std::span<const BlockId> successors = body_.function.successors(latch);
  const bool exits_if_true = successors[0] != header;
  if (exits_if_true) cond = inverse(cond);
  make_strict(cond, limit);
  return Counter{*found, found->step.small_value(), tests_next, cond, limit, successors[!exits_if_true]};
}

bool can_count_repeats(const Body& body, const Counter& counter) {
  const Cond cond = counter.cond;
  // Without wrapping, the limit of `i <= n` is not the largest value.
  const bool cannot_wrap = body[counter.induction.next].has(kNoSignedWrap);
  const bool counts_up =
      counter.step == 1 && (cond == Cond::SLt || cond == Cond::ULt || (cond == Cond::SLe && cannot_wrap));
  const bool counts_down =
      counter.step == -1 && (cond == Cond::SGt || cond == Cond::UGt || (cond == Cond::SGe && cannot_wrap));
  const bool meets = cond == Cond::Ne && std::has_single_bit(static_cast<u64>(std::abs(counter.step)));
  return body[counter.induction.phi].type >= Type::I32 && (counts_up || counts_down || meets);
}

Value insert_repeat_count(Body& body, const Counter& counter, InstId before) {
  const Type type = body[counter.induction.phi].type;
  const auto binary = [&](Op op, Value a, Value b) -> Value { return body.insert(before, op, type, a, b); };
  Value first = counter.induction.start;
  if (counter.tests_next) first = binary(Op::Add, first, counter.induction.step);
  Value count = counter.step > 0 ? binary(Op::Sub, counter.limit, first) : binary(Op::Sub, first, counter.limit);
  count = binary(Op::LShr, count, Value::small(type, std::countr_zero(static_cast<u64>(counter.step))));
  if (counter.cond == Cond::SLe || counter.cond == Cond::SGe) count = binary(Op::Add, count, Value::small(type, 1));
  if (counter.cond != Cond::Ne) {
    const Value repeats = body.insert_compare(before, counter.cond, first, counter.limit);
    count = body.insert(before, Op::Select, type, repeats, count, Value::small(type, 0));
  }
  return type == Type::I64 ? count : body.insert(before, Op::ZExt, Type::I64, count);
}

}  // namespace quern::opt
