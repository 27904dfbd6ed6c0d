// The shape of a function's control flow: predecessors, an order of blocks, and dominators. Each is a snapshot that
// covers the blocks reachable from the entry; compute() reuses the storage.
#pragma once

#include "ir/function.h"

namespace quern::ir {

// A list of items for each key below a bound, all in one array.
template <class Item>
class Groups {
 public:
  // Calls for_each_pair(add) twice. Each time it must call add(key, item) for the same pairs, in the same order.
  template <class ForEachPair>
  void build(u32 key_count, const ForEachPair& for_each_pair) {
    starts_.assign(key_count + 2, 0);
    for_each_pair([&](u32 key, Item) { ++starts_[key + 2]; });
    for (u32 key = 2; key < starts_.size(); ++key) starts_[key] += starts_[key - 1];
    items_.clear();
    items_.extend(starts_.back());
    for_each_pair([&](u32 key, Item item) { items_[starts_[key + 1]++] = item; });
  }

  std::span<Item> operator[](u32 key) { return {items_.data() + starts_[key], starts_[key + 1] - starts_[key]}; }
  std::span<const Item> operator[](u32 key) const { return (*const_cast<Groups*>(this))[key]; }

 private:
  SmallVector<u32, 32> starts_;
  SmallVector<Item, 32> items_;
};

class Cfg {
 public:
  void compute(const Function& function);

  // Reverse postorder: a block comes after its predecessors, apart from those that close a cycle.
  std::span<const BlockId> order() const { return order_; }
  u32 position(BlockId block) const { return positions_[block.index]; }
  // False for blocks that were added later, too.
  bool is_reachable(BlockId block) const { return block.index < positions_.size() && position(block) != kUnreached; }
  // Each once, in order().
  std::span<const BlockId> predecessors(BlockId block) const { return predecessors_[block.index]; }
  // None if there are more or fewer.
  BlockId only_predecessor(BlockId block) const {
    return predecessors(block).size() == 1 ? predecessors(block)[0] : BlockId();
  }
  bool has_cycle() const { return has_cycle_; }

 private:
  friend class Dominators;
  static constexpr u32 kUnreached = ~u32{0};

  struct Visit {
    BlockId block;
    u32 parent;  // an index into search_
  };

  FlatVector<BlockId> order_;
  FlatVector<u32> positions_;
  FlatVector<Visit> search_;  // the depth-first search tree, in preorder
  Groups<BlockId> predecessors_;
  bool has_cycle_ = false;
};

class Dominators {
 public:
  void compute(const Cfg& cfg);

  // The immediate dominator; none for the entry.
  BlockId parent(BlockId block) const { return nodes_[block.index].parent; }
  u32 depth(BlockId block) const { return nodes_[block.index].depth; }
  // A block dominates the ones whose number() is from its own up to, but not including, its end().
  u32 number(BlockId block) const { return nodes_[block.index].number; }
  u32 end(BlockId block) const { return number(block) + nodes_[block.index].size; }
  // A block dominates itself. False if either is unreachable.
  bool dominates(BlockId a, BlockId b) const { return number(b) - number(a) < nodes_[a.index].size; }
  BlockId common_dominator(BlockId a, BlockId b) const {
    while (!dominates(a, b)) a = parent(a);
    return a;
  }

 private:
  struct Node {
    BlockId parent = {};
    u32 number = ~u32{0};
    u32 size = 0;
    u32 depth = 0;
  };

  FlatVector<Node> nodes_;
};

}  // namespace quern::ir
