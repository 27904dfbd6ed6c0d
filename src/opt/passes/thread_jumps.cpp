// Jump threading: when the edge into a small block decides the branch at its end, the edge gets a copy of the block
// that jumps straight on. This undoes the merges that `&&`, status codes and inlined predicates leave behind.
#include "opt/analysis/cost.h"
#include "opt/analysis/ranges.h"
#include "opt/cloner.h"
#include "opt/fold/constants.h"
#include "opt/passes.h"

namespace quern::opt {
namespace {

constexpr u32 kMaxCopiedSize = 8;
constexpr u32 kMaxCopiedSizeWhenSmall = 2;
constexpr u32 kMaxSuccessors = 64;
constexpr u32 kMaxPhiInputs = 4096;

class Threader {
 public:
  explicit Threader(Body& body) : body_(body), function_(body.function), cfg_(body.cfg()), conditions_(body) {}

  void run() {
    if (!find_candidates()) return;
    for (const BlockId from : body_.dominator_order()) {
      conditions_.enter(from);
      const std::span<const BlockId> successors = function_.successors(from);
      for (u32 index = 0; successors.size() <= kMaxSuccessors && index < successors.size(); ++index) {
        if (is_candidate_[successors[index].index]) consider(from, successors[index]);
      }
    }
    std::ranges::sort(threads_);
    // All are copied before any edge moves, so that a copy's successors are originals.
    Cloner cloner(body_);
    Table<BlockId> copies;
    for (u32 index = 0; index < threads_.size(); ++index) {
      const Thread& thread = threads_[index];
      const bool shares =
          index > 0 && threads_[index - 1].block == thread.block && threads_[index - 1].target == thread.target;
      copies.push_back(shares ? copies.back() : cloner.clone(thread.block));
      if (!shares) body_.jump(copies.back(), thread.target);
    }
    for (u32 index = 0; index < threads_.size(); ++index) {
      body_.redirect(threads_[index].from, threads_[index].block, copies[index]);
    }
    cloner.finish();
  }

 private:
  struct Thread {
    BlockId block;
    BlockId target;
    BlockId from;

    auto operator<=>(const Thread&) const = default;
  };

  bool find_candidates() {
    is_candidate_.resize(function_.blocks.size());
    bool any = false;
    for (const BlockId block : cfg_.order()) {
      const Inst& terminator = function_.terminator(block);
      const std::span<const BlockId> predecessors = cfg_.predecessors(block);
      if (predecessors.size() < 2 || (terminator.op != Op::Branch && terminator.op != Op::Switch)) continue;
      // Threading through a header would give its loop a second way in.
      if (cfg_.position(predecessors.back()) >= cfg_.position(block)) continue;
      if (predecessors.size() * function_.successors(block).size() > kMaxPhiInputs) continue;
      const u32 limit = body_.optimizes_size() ? kMaxCopiedSizeWhenSmall : kMaxCopiedSize;
      if (size_of_block(function_, block) > limit + size_of_inst(function_, terminator)) continue;
      any |= is_candidate_[block.index] = can_duplicate(body_, block);
    }
    return any;
  }

  void consider(BlockId from, BlockId block) {
    block_ = block;
    edge_ = body_.predecessor_index(block, from);
    const u32 mark = conditions_.assume_edge(from, block);
    const Inst terminator = function_.terminator(block);
    const Value subject = value_on_edge(terminator.args[0], 0);
    std::optional<i64> value = body_.word_constant(subject);
    if (!value && subject && terminator.op == Op::Branch) value = truth_of(subject);
    conditions_.release(mark);
    if (value) threads_.push_back({block, successor_for(function_, block, *value), from});
  }

  std::optional<bool> truth_of(Value value) const {
    const Inst test = body_.definition(value);
    const std::optional<bool> known = conditions_.is_nonzero(value);
    return known || test.op != Op::ICmp ? known : conditions_.compare(test.cond(), test.args[0], test.args[1]);
  }

  // In terms of values at the end of the edge's source. Gives nothing if there is no such value.
  Value value_on_edge(Value value, u32 depth) {
    Inst inst = body_.definition(value);
    if (inst.block != block_) return conditions_.refine(value);
    if (inst.op == Op::Phi) return conditions_.refine(function_.list(inst)[edge_]);
    if (depth == 3 || !has_trait(inst.op, kPure)) return {};
    for (Value& operand : std::span(inst.args, operand_count(inst.op))) {
      operand = value_on_edge(operand, depth + 1);
      if (!operand) return {};
    }
    if (inst.op != Op::ICmp || !is_word(body_.type_of(inst.args[0]))) return evaluate(body_, inst);
    const std::optional<bool> known = conditions_.compare(inst.cond(), inst.args[0], inst.args[1]);
    return known ? body_.integer(inst.type, *known) : Value();
  }

  Body& body_;
  Function& function_;
  const Cfg& cfg_;
  Conditions conditions_;
  Table<bool> is_candidate_;
  Table<Thread> threads_;
  BlockId block_;
  u32 edge_ = 0;
};

// A block of phis and a test of one of them, entered by a jump from where that phi's input is computed: the test moves
// to the input, so that no truth value is ever put in a register.
void move_tests_to_inputs(Body& body) {
  Function& function = body.function;
  const Cfg& cfg = body.cfg();
  Table<std::array<BlockId, 2>> edges;
  for (const BlockId block : cfg.order()) {
    const Inst& branch = function.terminator(block);
    if (branch.op != Op::Branch || body.op_of(branch.args[0]) != Op::Phi) continue;
    const Inst& phi = body[branch.args[0].inst()];
    if (phi.block != block || body[branch.previous].op != Op::Phi || phi.list_size() < 2 || phi.list_size() > 8)
      continue;
    if (body.is_pinned(block) || cfg.position(cfg.predecessors(block).back()) >= cfg.position(block)) continue;
    for (u32 index = 0; index < phi.list_size(); ++index) {
      const BlockId from = function.phi_blocks(phi)[index];
      const Inst input = body.definition(function.list(phi)[index]);
      if (is_compare(input.op) && input.block == from && function.terminator(from).op == Op::Jump)
        edges.push_back({from, block});
    }
  }
  Cloner cloner(body);
  for (const auto [from, block] : edges) body.redirect(from, block, cloner.clone(block));
  cloner.finish();
}

}  // namespace

void thread_jumps(Body& body) {
  if (body.function.layout.size() < 4) return;
  Threader(body).run();
  move_tests_to_inputs(body);
}

}  // namespace quern::opt
