// The natural loops of a function. A cycle with more than one way in is not a loop.
#pragma once

#include "ir/cfg.h"

namespace quern::ir {

using LoopId = Id<struct LoopTag>;

struct Loop {
  BlockId header;
  LoopId parent = {};
  u32 depth = 1;
  u32 start = 0;  // in Loops::order
  u32 size = 0;   // in blocks, those of inner loops included
  bool is_innermost = true;
};

class Loops {
 public:
  void compute(const Function& function, const Cfg& cfg, const Dominators& dominators);

  // Inner loops have lower ids than the loops around them.
  u32 count() const { return loops_.size(); }
  const Loop& operator[](LoopId id) const { return loops_[id.index]; }
  // The innermost loop around a block, or none.
  LoopId loop_of(BlockId block) const { return block.index < nodes_.size() ? nodes_[block.index].loop : LoopId(); }
  u32 depth(BlockId block) const { return loop_of(block) ? (*this)[loop_of(block)].depth : 0; }
  bool is_header(BlockId block) const { return loop_of(block) && (*this)[loop_of(block)].header == block; }
  bool contains(LoopId id, BlockId block) const {
    return block.index < nodes_.size() && nodes_[block.index].position - (*this)[id].start < (*this)[id].size;
  }

  // The reachable blocks in reverse postorder, but with those of each loop together.
  std::span<const BlockId> order() const { return order_; }
  // The header is the first.
  std::span<const BlockId> blocks(LoopId id) const { return order().subspan((*this)[id].start, (*this)[id].size); }

 private:
  struct Node {
    LoopId loop = {};
    u32 position = ~u32{0};
  };

  FlatVector<Loop> loops_;
  FlatVector<Node> nodes_;
  FlatVector<BlockId> order_;
};

}  // namespace quern::ir
