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
  if (segments_.empty()) {
    if (site_list_.size() == 1 && dominators_.dominates(site_list_[0], parent)) {
      return sites_[site_list_[0].index].definition;
    }
    find_joins();
  }
  const Value value = is_site(block) && sites_[block.index].is_join ? phi_of(block) : look_up(parent);
  fill_phis();
  return value;
}

Value SsaBuilder::value_at_end(BlockId block) {
  return is_site(block) && sites_[block.index].definition ? sites_[block.index].definition : value_at_start(block);
}

Value SsaBuilder::existing_value_at_start(BlockId block) {
  const BlockId parent = dominators_.parent(block);
  if (!parent) return {};
  if (segments_.empty()) {
    if (site_list_.size() == 1)
      return dominators_.dominates(site_list_[0], parent) ? sites_[site_list_[0].index].definition : Value();
    find_joins();
  }
  if (is_site(block) && sites_[block.index].is_join) return sites_[block.index].phi;
  const BlockId site = reaching_site(parent);
  if (!site) return {};
  return sites_[site.index].definition ? sites_[site.index].definition : sites_[site.index].phi;
}

void SsaBuilder::find_joins() {
  reached_.clear();
  for (const BlockId block : site_list_) {
    if (cfg_.is_reachable(block)) reached_.push_back(block);
  }
  const u32 definition_count = reached_.size();
  frontiers_.iterate(dominators_, reached_);
  for (const BlockId join : std::span(reached_).subspan(definition_count)) add_site(join).is_join = true;
  std::ranges::sort(site_list_, {}, [&](BlockId block) { return dominators_.number(block); });
  segments_.push_back({0, {}});
  Table<BlockId> open;
  const auto close_before = [&](u32 number) {
    while (!open.empty() && dominators_.end(open.back()) <= number) {
      const u32 end = dominators_.end(open.pop_back());
      segments_.push_back({end, open.empty() ? BlockId() : open.back()});
    }
  };
  for (const BlockId block : site_list_) {
    close_before(dominators_.number(block));
    segments_.push_back({dominators_.number(block), block});
    open.push_back(block);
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
