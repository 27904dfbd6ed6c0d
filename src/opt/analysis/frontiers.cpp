// An edge's floor is the number of the source of the edge to the same join before it, or else of the join's immediate
// dominator. So of the edges that leave a block's subtree, just the first to each join is below the block's number.
#include "opt/analysis/frontiers.h"

namespace quern::opt {

using ir::BlockId;

void Frontiers::compute(const ir::Function& function, const ir::Dominators& dominators,
                        std::span<const BlockId> order) {
  SmallVector<u32, 64> last_sources;
  last_sources.resize(function.blocks.size());
  edges_.clear();
  first_edges_.clear();
  for (const BlockId source : order) {
    first_edges_.push_back(edges_.size());
    const u32 number = dominators.number(source);
    for (const BlockId join : function.successors(source)) {
      const u32 floor =
          std::max(std::exchange(last_sources[join.index], number), dominators.number(dominators.parent(join)));
      if (floor < number) edges_.push_back({join, floor});
    }
  }
  const u32 count = first_edges_.push_back(edges_.size());
  least_floors_.resize(2 * count);
  for (u32 edge = 0; edge < count; ++edge) least_floors_[count + edge] = edges_[edge].floor;
  for (u32 node = count; node-- > 1;)
    least_floors_[node] = std::min(least_floors_[2 * node], least_floors_[2 * node + 1]);
}

void Frontiers::take_edges(u32 node, u32 number, u64 budget) {
  if (least_floors_[node] >= number || taken_.size() > budget) return;
  if (node >= edges_.size()) return set_floor(taken_.push_back(node - edges_.size()), kNever);
  take_edges(2 * node, number, budget);
  take_edges(2 * node + 1, number, budget);
}

void Frontiers::set_floor(u32 edge, u32 floor) {
  for (u32 node = edges_.size() + edge; std::exchange(least_floors_[node], floor) != floor && node > 1; node /= 2)
    floor = std::min(floor, least_floors_[node ^ 1]);
}

void Frontiers::take_frontier(const ir::Dominators& dominators, BlockId block, u64 budget) {
  const u32 number = dominators.number(block);
  u32 low = edges_.size() + first_edges_[number];
  u32 high = edges_.size() + first_edges_[dominators.end(block)];
  for (; low < high; low /= 2, high /= 2) {
    if (low % 2) take_edges(low++, number, budget);
    if (high % 2) take_edges(--high, number, budget);
  }
}

void Frontiers::put_back_edges() {
  for (const u32 edge : taken_) set_floor(edge, edges_[edge].floor);
  taken_.clear();
}

}  // namespace quern::opt
