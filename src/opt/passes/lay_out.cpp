// Orders the blocks for emission, so that the likelier side of a branch falls through, each loop is in one piece, and
// cold blocks come last. A block waits for those of its predecessors that are no colder than it is.
#include "opt/analysis/cost.h"
#include "opt/passes.h"

namespace quern::opt {
namespace {

class Placer {
 public:
  explicit Placer(Body& body)
      : function_(body.function), cfg_(body.cfg()), loops_(body.loops()), cold_(find_cold_blocks(body)) {
    blocks_.resize(function_.blocks.size());
    ready_.resize(loops_.count() + 1);
    for (u32 rank = 0; rank < function_.layout.size(); ++rank) blocks_[function_.layout[rank].index].rank = rank;
  }

  void run() {
    for (const BlockId block : cfg_.order()) {
      for (const BlockId from : cfg_.predecessors(block)) blocks_[block.index].waiting += is_awaited(from, block);
    }
    for (const bool cold : {false, true}) {
      for (const BlockId block : loops_.order()) {
        if (cold_[block.index] == cold && !blocks_[block.index].is_taken) place_from(block);
      }
    }
    for (const BlockId block : function_.layout) {
      if (!cfg_.is_reachable(block)) order_.push_back(block);
    }
    function_.layout = std::move(order_);
  }

 private:
  struct State {
    u32 rank = 0;  // in the old layout, which follows the source
    u32 waiting = 0;
    BlockId below = {};  // in its stack of ready blocks
    BlockId last_source = {};
    bool is_taken = false;  // placed, or on a stack
  };

  bool is_awaited(BlockId from, BlockId to) const {
    return cfg_.position(from) < cfg_.position(to) && cold_[from.index] == cold_[to.index];
  }
  BlockId& stack_of(LoopId loop) { return ready_[loop ? loop.index + 1 : 0]; }
  // A header is entered from the loop around its own.
  LoopId region_of(BlockId block) const {
    return loops_.is_header(block) ? loops_[loops_.loop_of(block)].parent : loops_.loop_of(block);
  }

  // Whether the block leaves the function at once, which is usually the exception.
  bool is_way_out(BlockId block) const {
    const Op op = function_.terminator(block).op;
    if (op == Op::Return) return true;
    return op == Op::Jump && function_.terminator(function_.successors(block)[0]).op == Op::Return;
  }

  void place_from(BlockId block) {
    Table<BlockId> ready;
    blocks_[block.index].is_taken = true;
    while (block) {
      function_[block].is_cold = cold_[block.index];
      order_.push_back(block);
      ready.clear();
      for (const BlockId next : function_.successors(block)) {
        State& state = blocks_[next.index];
        if (is_awaited(block, next) && std::exchange(state.last_source, block) != block && --state.waiting == 0 &&
            !std::exchange(state.is_taken, true)) {
          ready.push_back(next);
        }
      }
      const bool is_choice = ready.size() == 2 && function_.terminator(block).op == Op::Branch;
      std::ranges::sort(ready, std::greater(), [&](BlockId next) {
        return std::pair(is_choice && is_way_out(next), blocks_[next.index].rank);
      });
      for (const BlockId next : ready) blocks_[next.index].below = std::exchange(stack_of(region_of(next)), next);
      LoopId loop = loops_.loop_of(block);
      while (loop && !stack_of(loop)) loop = loops_[loop].parent;
      block = stack_of(loop);
      if (block) stack_of(loop) = blocks_[block.index].below;
    }
  }

  Function& function_;
  const Cfg& cfg_;
  const Loops& loops_;
  const Table<bool> cold_;
  Table<State> blocks_;
  Table<BlockId> ready_;  // the top of a stack for the function, and then for each loop
  FlatVector<BlockId> order_;
};

}  // namespace

void lay_out(Body& body) {
  if (body.function.layout.size() > 1) Placer(body).run();
}

}  // namespace quern::opt
