// Dominators come from the semi-NCA algorithm of Georgiadis, which stays near-linear on long chains of branches to one
// block, where the iterative algorithms are quadratic.
#include "ir/cfg.h"

namespace quern::ir {

void Cfg::compute(const Function& function) {
  struct Frame {
    u32 visit;
    u32 remaining;
  };
  SmallVector<Frame, 64> stack;
  positions_.assign(function.blocks.size(), kUnreached);
  order_.clear();
  search_.clear();
  const auto enter = [&](BlockId block, u32 parent) {
    positions_[block.index] = 0;
    stack.push_back({search_.size(), function[block].successor_count});
    search_.push_back({block, parent});
  };
  enter(function.entry(), 0);
  while (!stack.empty()) {
    Frame& top = stack.back();
    const BlockId block = search_[top.visit].block;
    if (top.remaining == 0) {
      order_.push_back(block);
      stack.pop_back();
      continue;
    }
    // The last successor is searched first, which puts it last in the order.
    const BlockId next = function.successors(block)[--top.remaining];
    if (positions_[next.index] == kUnreached) enter(next, top.visit);
  }
  std::reverse(order_.begin(), order_.end());
  for (u32 index = 0; index < order_.size(); ++index) positions_[order_[index].index] = index;

  has_cycle_ = false;
  SmallVector<BlockId, 64> last_source;
  predecessors_.build(function.blocks.size(), [&](auto add) {
    last_source.assign(function.blocks.size(), {});
    for (const BlockId block : order_) {
      for (const BlockId next : function.successors(block)) {
        has_cycle_ |= position(next) <= position(block);
        if (std::exchange(last_source[next.index], block) != block) add(next.index, block);
      }
    }
  });
}

void Dominators::compute(const Cfg& cfg) {
  // Indexed by, and holding, preorder numbers of the search tree.
  struct Vertex {
    u32 ancestor;  // compressed as the algorithm goes
    u32 lowest;    // the least semidominator on the path up to, but not including, the ancestor
    u32 semidominator;
    u32 dominator;
    u32 depth = 0;
    u32 skip = 0;  // a dominator further up, chosen so that any can be reached in a logarithmic number of steps
  };
  const u32 count = cfg.search_.size();
  SmallVector<Vertex, 64> vertices;
  SmallVector<u32, 64> path;
  nodes_.assign(cfg.positions_.size(), {});
  for (u32 index = 0; index < count; ++index) {
    const Cfg::Visit& visit = cfg.search_[index];
    vertices.push_back({visit.parent, index, index, visit.parent});
    nodes_[visit.block.index] = {{}, index, 1, 0};
  }

  for (u32 index = count - 1; index > 0; --index) {
    u32 best = index;
    for (const BlockId from : cfg.predecessors(cfg.search_[index].block)) {
      const u32 start = number(from);
      for (u32 at = start; vertices[at].ancestor > index; at = vertices[at].ancestor) path.push_back(at);
      while (!path.empty()) {
        Vertex& vertex = vertices[path.pop_back()];
        const Vertex& above = vertices[vertex.ancestor];
        vertex.lowest = std::min(vertex.lowest, above.lowest);
        vertex.ancestor = above.ancestor;
      }
      best = std::min(best, vertices[start].lowest);
    }
    vertices[index].semidominator = vertices[index].lowest = best;
  }
  for (u32 index = 1; index < count; ++index) {
    Vertex& vertex = vertices[index];
    while (vertex.dominator > vertex.semidominator) {
      const Vertex& passed = vertices[vertex.dominator];
      vertex.dominator = passed.skip >= vertex.semidominator ? passed.skip : passed.dominator;
    }
    const Vertex& above = vertices[vertex.dominator];
    const Vertex& far = vertices[above.skip];
    vertex.depth = above.depth + 1;
    vertex.skip = above.depth - far.depth == far.depth - vertices[far.skip].depth ? far.skip : vertex.dominator;
    nodes_[cfg.search_[index].block.index].parent = cfg.search_[vertex.dominator].block;
  }

  const std::span<const BlockId> order = cfg.order();
  for (u32 index = count - 1; index > 0; --index)
    nodes_[parent(order[index]).index].size += nodes_[order[index].index].size;
  SmallVector<u32, 64> next_number;
  next_number.assign(nodes_.size(), 1);
  for (const BlockId block : order.subspan(1)) {
    Node& node = nodes_[block.index];
    node.number = next_number[node.parent.index];
    node.depth = depth(node.parent) + 1;
    next_number[node.parent.index] += node.size;
    next_number[block.index] = node.number + 1;
  }
}

}  // namespace quern::ir
