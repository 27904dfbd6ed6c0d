// Loops are found from the inside out, by walking back from each back edge and stepping over the loops already found.
#include "ir/loops.h"

namespace quern::ir {

void Loops::compute(const Function& function, const Cfg& cfg, const Dominators& dominators) {
  loops_.clear();
  nodes_.assign(function.blocks.size(), {});
  SmallVector<BlockId, 64> pending;
  SmallVector<LoopId, 16> outermost;  // a union-find forest
  for (u32 position = cfg.has_cycle() ? cfg.order().size() : 0; position-- > 0;) {
    const BlockId header = cfg.order()[position];
    for (const BlockId from : cfg.predecessors(header)) {
      if (dominators.dominates(header, from)) pending.push_back(from);
    }
    if (pending.empty()) continue;
    const LoopId id(loops_.size());
    Loop& loop = loops_.push_back({.header = header, .size = 1});
    outermost.push_back(id);
    nodes_[header.index].loop = id;
    while (!pending.empty()) {
      const BlockId block = pending.pop_back();
      LoopId inner = loop_of(block);
      if (!inner) {
        nodes_[block.index].loop = id;
        ++loop.size;
        pending.append(cfg.predecessors(block));
        continue;
      }
      while (outermost[inner.index] != inner) inner = outermost[inner.index] = outermost[outermost[inner.index].index];
      if (inner == id) continue;
      outermost[inner.index] = loops_[inner.index].parent = id;
      loop.size += loops_[inner.index].size;
      loop.is_innermost = false;
      pending.append(cfg.predecessors(loops_[inner.index].header));
    }
  }

  SmallVector<u32, 16> next_in_loop;
  next_in_loop.resize(loops_.size());
  u32 next_outside = 0;
  const auto take = [&](LoopId id, u32 count) {
    u32& next = id ? next_in_loop[id.index] : next_outside;
    return std::exchange(next, next + count);
  };
  order_.assign(cfg.order().size(), {});
  for (const BlockId block : cfg.order()) {
    Node& node = nodes_[block.index];
    if (is_header(block)) {
      Loop& loop = loops_[node.loop.index];
      next_in_loop[node.loop.index] = loop.start = take(loop.parent, loop.size);
      if (loop.parent) loop.depth = (*this)[loop.parent].depth + 1;
    }
    node.position = take(node.loop, 1);
    order_[node.position] = block;
  }
}

}  // namespace quern::ir
