// Tidies control flow: simplifies terminators, drops phis with one value, joins straight lines of blocks and bypasses
// empty ones. Each step is one linear sweep, and a few rounds reach nearly all that they would at a fixed point.
#include "opt/passes.h"

namespace quern::opt {
namespace {

constexpr u32 kMaxRounds = 4;

// The first instruction that is not `skipped`.
template <class Predicate>
const Inst& first_except(const Body& body, BlockId block, const Predicate& skipped) {
  InstId id = body.function[block].first;
  while (skipped(body[id])) id = body[id].next;
  return body[id];
}

bool is_never_entered(const Body& body, BlockId block) {
  const auto is_inert = [](const Inst& inst) { return inst.op == Op::Phi || is_slot_marker(inst.op); };
  return first_except(body, block, is_inert).op == Op::Unreachable;
}

// Whether the pad does nothing but unwind further.
bool is_idle_pad(const Body& body, BlockId block) {
  const auto is_inert = [&](const Inst& inst) {
    if (inst.op != Op::LandingPad) return inst.op == Op::Phi || inst.op == Op::Result || is_slot_marker(inst.op);
    return body.function.pads[inst.imm].catches.empty() && !body.function.pads[inst.imm].has_filter;
  };
  for (u32 step = 0; step < 8; ++step) {
    const Op op = first_except(body, block, is_inert).op;
    if (op != Op::Jump) return op == Op::Resume;
    block = body.function.successors(block)[0];
  }
  return false;
}

// Ends the block at `first`, with Unreachable.
void cut_off(Body& body, InstId first) {
  const BlockId block = body[first].block;
  for (InstId id = first; id; id = body[id].next) body.function.unlink(id);
  body.terminate(block, {.op = Op::Unreachable});
}

InstId after_results(const Body& body, InstId id) {
  while (body[id].op == Op::Result) id = body[id].next;
  return id;
}

bool simplify_invoke(Body& body, BlockId block) {
  Function& function = body.function;
  const Effects effects = body.facts.effects(function.terminator(block));
  const BlockId next = function.successors(block)[0];
  const InstId rest = after_results(body, function[next].first);
  const bool cuts = !effects.may_return && body[rest].op != Op::Unreachable;
  if (cuts) cut_off(body, rest);
  if (effects.may_unwind && !is_idle_pad(body, function.successors(block)[1])) return cuts;
  function.terminator(block).op = Op::Call;
  while (body[function[next].first].op == Op::Result) body.move(function[next].first, block, {});
  body.jump(block, next);
  return true;
}

bool simplify_switch(Body& body, BlockId block) {
  Function& function = body.function;
  const InstId id = function[block].last;
  const std::span<const BlockId> successors = function.successors(block);
  const BlockId otherwise = successors[0];
  std::optional<SwitchCase> only;
  for (const SwitchCase& each : function.switch_cases(body[id])) {
    if (successors[each.successor] == otherwise) continue;
    if (only && (successors[only->successor] != successors[each.successor] || only->high + 1 != each.low)) return false;
    only = {only ? only->low : each.low, each.high, each.successor};
  }
  if (!only) {
    body.jump(block, otherwise);
    return true;
  }
  Value subject = body[id].args[0];
  const Type type = body.type_of(subject);
  const u64 span = static_cast<u64>(only->high) - static_cast<u64>(only->low);
  if (span != 0) subject = body.insert(id, Op::Sub, type, subject, body.integer(type, only->low));
  const Value test =
      body.insert_compare(id, span ? Cond::ULe : Cond::Eq, subject, body.integer(type, span ? span : only->low));
  body.branch(block, test, successors[only->successor], otherwise);
  return true;
}

bool simplify_terminator(Body& body, BlockId block) {
  Function& function = body.function;
  for (const InstId id : function.insts_of(block)) {
    if (body[id].op != Op::Call || body.facts.effects(body[id]).may_return) continue;
    const InstId rest = after_results(body, body[id].next);
    if (body[rest].op == Op::Unreachable) return false;
    cut_off(body, rest);
    return true;
  }
  const Inst terminator = function.terminator(block);
  if (terminator.op == Op::Invoke) return simplify_invoke(body, block);
  if (terminator.op != Op::Branch && terminator.op != Op::Switch) return false;
  if (const std::optional<i64> value = body.word_constant(terminator.args[0])) {
    body.jump(block, successor_for(function, block, *value));
    return true;
  }
  if (terminator.op == Op::Switch) return simplify_switch(body, block);
  const std::span<const BlockId> targets = function.successors(block);
  for (const u32 side : {0, 1}) {
    if (targets[0] != targets[1] && !is_never_entered(body, targets[side])) continue;
    body.jump(block, targets[1 - side]);
    return true;
  }
  return false;
}

bool remove_trivial_phis(Body& body) {
  bool changed = false;
  for (const BlockId block : body.cfg().order()) {
    for (const InstId id : body.phis_of(block)) {
      Value only;
      const auto agrees = [&](Value input) {
        input = body.resolve(input);
        if (!only && input != Value(id)) only = input;
        return input == only || input == Value(id);
      };
      if (!std::ranges::all_of(body.function.list(body[id]), agrees)) continue;
      body.replace(id, only ? only : body.undefined(body[id].type));
      changed = true;
    }
  }
  return changed;
}

// Sends the edges into a block that holds only phis and a jump straight to its successor.
class Bypasser {
 public:
  explicit Bypasser(Body& body) : body_(body), function_(body.function), cfg_(body.cfg()) {
    blocks_.resize(function_.blocks.size());
  }

  bool run() {
    if (!find_candidates()) return false;
    bool changed = false;
    for (u32 position = cfg_.order().size(); position-- > 0;) changed |= gather_edges(cfg_.order()[position]);
    if (!changed) return false;
    for (const BlockId block : cfg_.order()) {
      for (BlockId& successor : function_.successors(block)) {
        if (blocks_[successor.index].forward) successor = blocks_[successor.index].forward;
      }
    }
    body_.edges_changed();
    return true;
  }

 private:
  // Each edge costs a copy for each phi, so many edges are not multiplied by many phis.
  static constexpr u32 kMaxNewInputs = 64;

  struct State {
    bool is_candidate = false;
    BlockId forward = {};
    BlockId edge_to = {};  // it has an edge in edges_, if this is the current target
    u32 edge = 0;
  };

  bool find_candidates() {
    bool any = false;
    bool any_with_phis = false;
    for (const BlockId block : cfg_.order()) {
      const InstId last = function_[block].last;
      const InstId previous = body_[last].previous;
      if (body_[last].op != Op::Jump || (previous && body_[previous].op != Op::Phi) || body_.is_pinned(block)) continue;
      // Bypassing a header would merge its loop with the next.
      if (cfg_.position(cfg_.predecessors(block).back()) >= cfg_.position(block)) continue;
      blocks_[block.index].is_candidate = any = true;
      any_with_phis |= static_cast<bool>(previous);
    }
    if (!any_with_phis) return any;
    // A candidate's phis may feed only those of its successor.
    for (const BlockId block : cfg_.order()) {
      for (const InstId id : function_.insts_of(block)) {
        u32 index = 0;
        function_.for_each_operand(body_[id], [&](Value& operand) {
          operand = body_.resolve(operand);
          const BlockId from = body_[id].op == Op::Phi ? function_.phi_blocks(body_[id])[index++] : BlockId();
          if (body_.op_of(operand) != Op::Phi || body_[operand.inst()].block == from) return;
          blocks_[body_[operand.inst()].block.index].is_candidate = false;
        });
      }
    }
    return true;
  }

  bool gather_edges(BlockId target) {
    const std::span<const BlockId> predecessors = cfg_.predecessors(target);
    const auto is_candidate = [&](BlockId from) { return blocks_[from.index].is_candidate; };
    if (blocks_[target.index].forward || !std::ranges::any_of(predecessors, is_candidate)) return false;
    phis_.clear();
    for (const InstId phi : body_.phis_of(target)) phis_.push_back(phi);
    edges_.clear();
    inputs_.clear();
    for (u32 index = 0; index < predecessors.size(); ++index) {
      add_edge(predecessors[index], target);
      for (const InstId phi : phis_) inputs_.push_back(body_.resolve(function_.list(body_[phi])[index]));
    }
    bool changed = false;
    for (u32 edge = 0; edge < edges_.size(); ++edge) changed |= is_candidate(edges_[edge]) && bypass(edge, target);
    if (!changed) return false;
    blocks_[target.index].is_candidate = false;
    Table<Value> values;
    for (u32 column = 0; column < phis_.size(); ++column) {
      values.clear();
      for (u32 edge = 0; edge < edges_.size(); ++edge) values.push_back(row(edge)[column]);
      function_.set_phi_inputs(body_[phis_[column]], edges_, values);
    }
    return true;
  }

  bool bypass(u32 edge, BlockId target) {
    const BlockId block = edges_[edge];
    const std::span<const BlockId> predecessors = cfg_.predecessors(block);
    if (predecessors.size() > 1 && (predecessors.size() * phis_.size() > kMaxNewInputs ||
                                    std::ranges::any_of(row(edge), [](Value input) { return !input.is_inst(); }))) {
      return false;
    }
    const auto input_for = [&](u32 index, u32 column) {
      const Value input = row(edge)[column];
      if (!input.is_inst() || body_[input.inst()].block != block) return input;
      return body_.resolve(function_.list(body_[input.inst()])[index]);
    };
    for (u32 index = 0; index < predecessors.size(); ++index) {
      const State& from = blocks_[predecessors[index].index];
      for (u32 column = 0; from.edge_to == target && column < phis_.size(); ++column) {
        if (row(from.edge)[column] != input_for(index, column)) return false;
      }
    }
    for (u32 index = 0; index < predecessors.size(); ++index) {
      if (blocks_[predecessors[index].index].edge_to == target) continue;
      add_edge(predecessors[index], target);
      for (u32 column = 0; column < phis_.size(); ++column) inputs_.push_back(input_for(index, column));
    }
    blocks_[block.index].forward = target;
    return true;
  }

  void add_edge(BlockId from, BlockId target) {
    blocks_[from.index].edge_to = target;
    blocks_[from.index].edge = edges_.size();
    edges_.push_back(from);
  }
  std::span<const Value> row(u32 edge) const { return {inputs_.data() + edge * phis_.size(), phis_.size()}; }

  Body& body_;
  Function& function_;
  const Cfg& cfg_;
  Table<State> blocks_;
  // The current target's phis, its edges in, and a row of inputs for each edge.
  Table<InstId> phis_;
  Table<BlockId> edges_;
  Table<Value> inputs_;
};

}  // namespace

bool join_blocks(Body& body, std::span<const bool> only) {
  Function& function = body.function;
  const Cfg& cfg = body.cfg();
  bool changed = false;
  for (const BlockId block : cfg.order()) {
    while (function[block].last && function.terminator(block).op == Op::Jump) {
      const BlockId next = function.successors(block)[0];
      if (!cfg.only_predecessor(next) || function[next].label || body.has_phis(next)) break;
      if (!only.empty() && !only[next.index]) break;
      function.unlink(function[block].last);
      while (function[next].first) body.move(function[next].first, block, {});
      function[block].successor_start = function[next].successor_start;
      function[block].successor_count = function[next].successor_count;
      function[block].is_cold |= function[next].is_cold;
      body.set_origin(block, next);
      changed = true;
    }
  }
  return changed;
}

void clean_up(Body& body) {
  for (u32 round = 0; round < kMaxRounds; ++round) {
    bool changed = false;
    for (const BlockId block : body.cfg().order()) changed |= simplify_terminator(body, block);
    changed |= remove_trivial_phis(body);
    if (round > 0 && !changed) return;
    changed |= join_blocks(body);
    if (Bypasser(body).run()) changed = true;
    if (!changed) return;
    body.settle();
  }
}

}  // namespace quern::opt
