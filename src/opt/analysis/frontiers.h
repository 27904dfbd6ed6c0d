// Dominance frontiers in linear space. Listed in full, they can hold a pair for nearly every two blocks.
#pragma once

#include "ir/cfg.h"

namespace quern::opt {

class Frontiers {
 public:
  // `order` has the blocks by their dominator numbers.
  void compute(const ir::Function& function, const ir::Dominators& dominators, std::span<const ir::BlockId> order);

  // Appends the iterated frontier of the blocks, going only through the joins that `matters` accepts. A block may come
  // more than once. Gives up, and returns false, after `budget` edges.
  template <class Matters>
  bool iterate(const ir::Dominators& dominators, SmallVector<ir::BlockId, 64>& blocks, u64 budget, Matters matters) {
    for (u32 next = 0, seen = 0; next < blocks.size() && taken_.size() <= budget; ++next) {
      take_frontier(dominators, blocks[next], budget);
      for (; seen < taken_.size(); ++seen) {
        if (const ir::BlockId join = edges_[taken_[seen]].join; matters(join)) blocks.push_back(join);
      }
    }
    const bool is_complete = taken_.size() <= budget;
    put_back_edges();
    return is_complete;
  }

 private:
  static constexpr u32 kNever = ~u32{0};

  // It puts `join` into the frontier of each dominator of its source whose number is above `floor`.
  struct Edge {
    ir::BlockId join;
    u32 floor;
  };

  void take_frontier(const ir::Dominators& dominators, ir::BlockId block, u64 budget);
  void put_back_edges();
  void take_edges(u32 node, u32 number, u64 budget);
  void set_floor(u32 edge, u32 floor);

  SmallVector<Edge, 64> edges_;        // by the number of their source, so that a subtree's are together
  SmallVector<u32, 64> first_edges_;   // by dominator number
  SmallVector<u32, 64> least_floors_;  // a binary tree from index 1, whose leaves are the edges
  SmallVector<u32, 64> taken_;         // edges that are out of the tree until the search ends
};

}  // namespace quern::opt
