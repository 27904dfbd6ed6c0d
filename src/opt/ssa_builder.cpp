// Phis may stand at the iterated dominance frontier of the definitions. Those blocks and the definitions cut the
// dominator tree's preorder into segments, so the definition that reaches a block is found by binary search.
#include "opt/ssa_builder.h"

namespace quern::opt {

SsaBuilder::SsaBuilder(Body& body)
    : body_(body), cfg_(body.cfg()), dominators_(body.dominators()), frontiers_(body.dominance_frontiers()) {
  sites_.resize(body.function.blocks.size());
}

void SsaBuilder::begin(Type type) {
  type_ = type;
  ++variable_;
  site_list_.clear();
  asked_.clear();
  segments_.clear();
}

SsaBuilder::Site& SsaBuilder::add_site(BlockId block) {
  if (!is_site(block)) {
    sites_[block.index] = {variable_};
    site_list_.push_back(block);
  }
  return sites_[block.index];
}

void SsaBuilder::define(BlockId block, Value value) { add_site(block).definition = value; }

Value SsaBuilder::value_at_start(BlockId block) {
  const BlockId parent = dominators_.parent(block);
  if (!parent) return body_.undefined(type_);
  if (segments_.empty() && site_list_.size() == 1 && dominators_.dominates(site_list_[0], parent))
    return sites_[site_list_[0].index].definition;
  if (segments_.empty() || !is_covered(block)) find_joins(block);
  const Value value = is_site(block) && sites_[block.index].is_join ? phi_of(block) : look_up(parent);
  fill_phis();
  return value;
}

Value SsaBuilder::value_at_end(BlockId block) {
  return defines(block) ? sites_[block.index].definition : value_at_start(block);
}

Value SsaBuilder::existing_value_at_start(BlockId block) {
  const BlockId parent = dominators_.parent(block);
  if (!parent) return {};
  if (segments_.empty()) {
    if (site_list_.size() == 1)
      return dominators_.dominates(site_list_[0], parent) ? sites_[site_list_[0].index].definition : Value();
    find_joins(block);
  }
  if (!is_covered(block)) return {};
  if (is_site(block) && sites_[block.index].is_join) return sites_[block.index].phi;
  const BlockId site = reaching_site(parent);
  if (!site) return {};
  return sites_[site.index].definition ? sites_[site.index].definition : sites_[site.index].phi;
}

// Whether the joins that were found are all that the start of the block can see.
bool SsaBuilder::is_covered(BlockId block) const {
  if (is_pruned_) return lives_[block.index].search == search_;
  return !top_ || (block != top_ && dominators_.dominates(top_, block));
}

// A block that dominates all the definitions in `reached_`, and through which no value passes.
BlockId SsaBuilder::find_top() const {
  constexpr u32 kMostClimbed = 32;
  if (reached_.empty()) return {};
  const BlockId first = std::ranges::min(reached_, {}, [&](BlockId block) { return dominators_.number(block); });
  BlockId top = first;
  for (const BlockId block : reached_) {
    if (asked_.empty() && !dominators_.dominates(first, block)) return {};
    for (; !dominators_.dominates(top, block); top = dominators_.parent(top)) {
      if (dominators_.depth(first) - dominators_.depth(top) > kMostClimbed) return {};
    }
  }
  return top;
}

// Gives up, and returns false, after `budget` edges.
bool SsaBuilder::find_live_blocks(u64 budget) {
  lives_.resize(sites_.size());
  ++search_;
  live_blocks_.clear();
  const auto add = [&](BlockId block) {
    if (std::exchange(lives_[block.index].search, search_) != search_) live_blocks_.push_back(block);
  };
  for (const BlockId block : asked_) add(block);
  for (u32 next = 0; next < live_blocks_.size(); ++next) {
    for (const BlockId from : cfg_.predecessors(live_blocks_[next])) {
      if (budget-- == 0) return false;
      if (!defines(from)) add(from);
    }
  }
  return true;
}

// A join is where two sources meet. Each round follows the forward edges, and then looks at those that close a cycle.
void SsaBuilder::find_live_joins() {
  std::ranges::sort(live_blocks_, {}, [&](BlockId block) { return cfg_.position(block); });
  const auto source_after = [&](BlockId from) { return is_site(from) ? from : lives_[from.index].source; };
  const auto visit = [&](BlockId block, bool is_forward) {
    if (is_site(block) && sites_[block.index].is_join) return false;
    const std::span<const BlockId> predecessors = cfg_.predecessors(block);
    BlockId& source = lives_[block.index].source;
    if (is_forward) source = predecessors.empty() ? BlockId() : source_after(predecessors[0]);
    const bool meets = std::ranges::any_of(predecessors, [&](BlockId from) {
      return (cfg_.position(from) < cfg_.position(block)) == is_forward && source_after(from) != source;
    });
    if (meets && is_forward) add_site(block).is_join = true;
    return meets;
  };
  Table<BlockId> headers;
  do {
    for (; !headers.empty(); headers.pop_back()) add_site(headers.back()).is_join = true;
    for (const BlockId block : live_blocks_) visit(block, true);
    for (const BlockId block : live_blocks_) {
      if (visit(block, false)) headers.push_back(block);
    }
  } while (!headers.empty());
}

// Either the frontier or the variable's life may span the whole function, so both get a growing budget in turn.
void SsaBuilder::find_joins(BlockId block) {
  constexpr u64 kFirstBudget = 64, kNoBudget = ~u64{0};
  reached_.clear();
  for (const BlockId site : site_list_) {
    if (cfg_.is_reachable(site)) reached_.push_back(site);
  }
  const u32 definition_count = reached_.size();
  top_ = find_top();
  is_pruned_ = false;
  if (!segments_.empty() || !is_covered(block)) top_ = {};
  const bool may_prune = segments_.empty() && !asked_.empty();
  const auto matters = [&](BlockId join) { return is_covered(join); };
  u64 budget = may_prune ? kFirstBudget : kNoBudget;
  for (; !is_pruned_ && !frontiers_.iterate(dominators_, reached_, budget, matters); budget *= 4) {
    reached_.truncate(definition_count);
    is_pruned_ = find_live_blocks(budget);
  }
  if (is_pruned_) find_live_joins();
  for (const BlockId join : std::span(reached_).subspan(definition_count)) add_site(join).is_join = true;
  std::ranges::sort(site_list_, {}, [&](BlockId site) { return dominators_.number(site); });
  segments_.assign(1, {0, {}});
  Table<BlockId> open;
  const auto close_before = [&](u32 number) {
    while (!open.empty() && dominators_.end(open.back()) <= number) {
      const u32 end = dominators_.end(open.pop_back());
      segments_.push_back({end, open.empty() ? BlockId() : open.back()});
    }
  };
  for (const BlockId site : site_list_) {
    close_before(dominators_.number(site));
    segments_.push_back({dominators_.number(site), site});
    open.push_back(site);
  }
  close_before(~u32{0});
}

BlockId SsaBuilder::reaching_site(BlockId block) const {
  return std::ranges::upper_bound(segments_, dominators_.number(block), {}, &Segment::start)[-1].block;
}

Value SsaBuilder::look_up(BlockId block) {
  const BlockId site = reaching_site(block);
  if (!site) return body_.undefined(type_);
  return sites_[site.index].definition ? sites_[site.index].definition : phi_of(site);
}

Value SsaBuilder::phi_of(BlockId block) {
  Value& phi = sites_[block.index].phi;
  if (!phi) phi = unfilled_.push_back(body_.insert_phi(block, type_, {}, {}));
  return phi;
}

void SsaBuilder::fill_phis() {
  Table<Value> inputs;
  while (!unfilled_.empty()) {
    const InstId phi = unfilled_.pop_back();
    const std::span<const BlockId> predecessors = cfg_.predecessors(body_[phi].block);
    inputs.clear();
    for (const BlockId from : predecessors) inputs.push_back(look_up(from));
    body_.function.set_phi_inputs(body_[phi], predecessors, inputs);
  }
}

}  // namespace quern::opt
