// Body's analyses and edits.
#include "opt/body.h"

#include "opt/importer.h"
#include "opt/observer.h"

namespace quern::opt {

const Cfg& Body::cfg() {
  if (claim(kCfg)) {
    cfg_.compute(function);
    if (cfg_.order().size() != function.layout.size()) drop_unreachable_blocks();
    match_phis_to_predecessors();
    origins_.clear();
  }
  return cfg_;
}

const Dominators& Body::dominators() {
  if (claim(kDominators)) dominators_.compute(cfg());
  return dominators_;
}

const Loops& Body::loops() {
  if (claim(kLoops)) loops_.compute(function, cfg(), dominators());
  return loops_;
}

std::span<const BlockId> Body::dominator_order() {
  if (claim(kOrder)) {
    dominators();
    dominator_order_.resize(cfg_.order().size());
    for (const BlockId block : cfg_.order()) dominator_order_[dominators_.number(block)] = block;
  }
  return dominator_order_;
}

Frontiers& Body::dominance_frontiers() {
  if (claim(kFrontiers)) frontiers_.compute(function, dominators(), dominator_order());
  return frontiers_;
}

void Body::drop_unreachable_blocks() {
  u32 kept = 0;
  for (const BlockId block : function.layout) {
    if (!cfg_.is_reachable(block)) {
      if (options.observer) options.observer->unreachable(function, block);
      for (const InstId id : function.insts_of(block)) function[id].block = {};
      const GlobalId label = function[block].label;
      function[block] = {};
      if (!label) continue;
      // Its address may still be compared or stored, so something must be there.
      function[block] = {.label = label, .is_placed = true, .is_cold = true};
      insert({.op = Op::Trap}, block);
    }
    function.layout[kept++] = block;
  }
  function.layout.truncate(kept);
}

void Body::match_phis_to_predecessors() {
  struct Input {
    InstId phi;
    Value value;
  };
  Table<Input> inputs;
  Table<Value> values;
  for (const BlockId block : cfg_.order()) {
    const std::span<const BlockId> predecessors = cfg_.predecessors(block);
    for (const InstId id : phis_of(block)) {
      Inst& phi = function[id];
      if (std::ranges::equal(function.phi_blocks(phi), predecessors)) continue;
      inputs.resize(function.blocks.size());
      for (u32 n = 0; n < phi.list_size(); ++n) inputs[function.phi_blocks(phi)[n].index] = {id, function.list(phi)[n]};
      values.clear();
      for (BlockId from : predecessors) {
        while (inputs[from.index].phi != id) {
          QUERN_CHECK(from.index < origins_.size() && origins_[from.index]);
          from = origins_[from.index];
        }
        values.push_back(inputs[from.index].value);
      }
      if (values.size() > phi.list_size()) {
        function.set_phi_inputs(phi, predecessors, values);
        continue;
      }
      phi.set_list_range(phi.list_start(), values.size());
      std::ranges::copy(values, function.list(phi).begin());
      std::ranges::copy(predecessors, function.phi_blocks(phi).begin());
    }
  }
}

Table<u32> Body::count_uses() const {
  Table<u32> uses;
  uses.resize(function.insts.size());
  for (const BlockId block : function.layout) {
    for (const InstId id : function.insts_of(block)) {
      function.for_each_operand(std::as_const(function[id]), [&](Value operand) {
        if (operand.is_inst()) ++uses[operand.index()];
      });
    }
  }
  return uses;
}

u32 Body::predecessor_index(BlockId block, BlockId from) const {
  const std::span<const BlockId> predecessors = cfg_.predecessors(block);
  const auto position = [&](BlockId other) { return cfg_.position(other); };
  return std::ranges::lower_bound(predecessors, position(from), {}, position) - predecessors.begin();
}

bool Body::is_pinned(BlockId block) const {
  const std::span<const BlockId> predecessors = cfg_.predecessors(block);
  if (function[block].label || predecessors.empty()) return true;
  const InstId last = function[predecessors[0]].last;
  return last && function[last].op == Op::Invoke;
}

Value Body::undefined(Type type) {
  InstId& id = undefined_[static_cast<u8>(type)];
  if (!id || function[id].op != Op::Undef || function[id].block != function.entry()) {
    id = insert({.op = Op::Undef, .type = type}, function.entry(), first_ordinary(function.entry()));
  }
  return id;
}

Value Body::follow_copies(Value value) {
  Value end = value;
  while (op_of(end) == Op::Copy) end = function[end.inst()].args[0];
  while (value != end) value = std::exchange(function[value.inst()].args[0], end);
  return end;
}

void Body::replace(InstId id, Value value) {
  QUERN_ASSERT(resolve(value) != Value(id) && type_of(value) == function[id].type);
  if (function[id].block) function.unlink(id);
  function[id].op = Op::Copy;
  function[id].args[0] = value;
  has_copies_ = true;
  ++edit_count_;
}

void Body::settle() {
  cfg();
  if (!std::exchange(has_copies_, false)) return;
  for (const BlockId block : function.layout) {
    for (const InstId id : function.insts_of(block)) resolve_operands(id);
  }
}

InstId Body::insert_compare(InstId before, Cond cond, Value a, Value b) {
  const Op op = is_float(cond) ? Op::FCmp : Op::ICmp;
  return insert(before, {.op = op, .type = Type::I32, .detail = static_cast<u8>(cond), .args = {a, b}});
}

InstId Body::insert_phi(BlockId block, Type type, std::span<const BlockId> from, std::span<const Value> values) {
  Inst phi{.op = Op::Phi, .type = type};
  function.set_phi_inputs(phi, from, values);
  return insert(phi, block, function[block].first);
}

InstId Body::first_ordinary(BlockId block) const {
  for (const InstId id : function.insts_of(block)) {
    const Op op = function[id].op;
    if (op != Op::Phi && op != Op::Param && op != Op::LandingPad && op != Op::Result) return id;
  }
  return {};
}

BlockId Body::add_block(BlockId origin) {
  const BlockId block = function.add_block();
  function.place(block);
  set_origin(block, origin);
  if (origin) function[block].is_cold = function[origin].is_cold;
  return block;
}

void Body::set_origin(BlockId block, BlockId origin) {
  origins_.resize(function.blocks.size());
  origins_[block.index] = origin;
  edges_changed();
}

void Body::terminate(BlockId block, Inst terminator, std::span<const BlockId> successors) {
  if (const InstId last = function[block].last) {
    terminator.location = function[last].location;
    if (is_terminator(function[last].op)) function.unlink(last);
  }
  insert(terminator, block);
  function.set_successors(block, successors);
  edges_changed();
}

void Body::branch(BlockId block, Value condition, BlockId if_true, BlockId if_false, u8 flags) {
  terminate(block, {.op = Op::Branch, .flags = flags, .args = {condition}}, std::array{if_true, if_false});
}

void Body::redirect(BlockId block, BlockId from, BlockId to) {
  std::ranges::replace(function.successors(block), from, to);
  edges_changed();
}

BlockId Body::split(InstId first) {
  const BlockId head = function[first].block;
  const BlockId tail = add_block(head);
  for (InstId id = first; id;) {
    const InstId next = function[id].next;
    move(id, tail, {});
    id = next;
  }
  function[tail].successor_start = function[head].successor_start;
  function[tail].successor_count = std::exchange(function[head].successor_count, 0);
  return tail;
}

void Body::compact() {
  settle();
  Function fresh;
  fresh.global = function.global;
  fresh.signature = function.signature;
  fresh.target_features = function.target_features;
  Importer(fresh, function).import();
  if (options.observer) options.observer->renumbered(function, fresh);
  function = std::move(fresh);
  undefined_ = {};
  edges_changed();
}

BlockId successor_for(const Function& function, BlockId block, i64 value) {
  const Inst& terminator = function.terminator(block);
  if (terminator.op == Op::Branch) return function.successors(block)[value == 0];
  const std::span<const SwitchCase> cases = function.switch_cases(terminator);
  const auto found = std::ranges::lower_bound(cases, value, {}, &SwitchCase::high);
  return function.successors(block)[found != cases.end() && found->low <= value ? found->successor : 0];
}

}  // namespace quern::opt
