// Dominance frontiers in linear space. Listed in full, they can hold a pair for nearly every two blocks.
#pragma once

#include "ir/cfg.h"

namespace quern::opt {

class Frontiers {
 public:
  // `order` has the blocks by their dominator numbers.
  void compute(const ir::Function& function, const ir::Dominators& dominators, std::span<const ir::BlockId> order);

  // Appends the iterated frontier of the blocks. A block may come more than once.
  void iterate(const ir::Dominators& dominators, SmallVector<ir::BlockId, 64>& blocks);

 private:
  static constexpr u32 kNever = ~u32{0};

  // It puts `join` into the frontier of each dominator of its source whose number is above `floor`.
  struct Edge {
    ir::BlockId join;
    u32 floor;
  };

  void take_edges(u32 node, u32 number);
  void set_floor(u32 edge, u32 floor);

  SmallVector<Edge, 64> edges_;        // by the number of their source, so that a subtree's are together
  SmallVector<u32, 64> first_edges_;   // by dominator number
  SmallVector<u32, 64> least_floors_;  // a binary tree from index 1, whose leaves are the edges
  SmallVector<u32, 64> taken_;         // edges that are out of the tree until the search ends
};

}  // namespace quern::opt
