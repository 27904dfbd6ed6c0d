// The prologue goes at the nearest common dominator of the blocks that need it, outside all loops. No path may lead
// from there back to code without a frame, so the only blocks that the two parts may share are returns, which are
// copied.
#include "codegen/optimizing/shrink_wrap.h"

namespace quern::codegen::optimizing {
namespace {

class Wrapper {
 public:
  Wrapper(const Emitter& emitter, const ir::Cfg& cfg, const ir::Dominators& dominators)
      : emitter_(emitter), function_(*emitter.function), cfg_(cfg), dominators_(dominators) {}

  BlockId run(const ir::Loops& loops) {
    for (const BlockId block : cfg_.order()) {
      if (needs_frame(block)) top_ = top_ ? dominators_.common_dominator(top_, block) : block;
    }
    // A function without calls needs a frame for the registers that its loops use.
    for (u32 index = 0; !top_ && index < loops.count(); ++index) top_ = loops[ir::LoopId(index)].header;
    for (u32 step = 0; top_ && step < kMaxSteps && top_ != function_.entry(); ++step, top_ = dominators_.parent(top_)) {
      if (loops.loop_of(top_) || !is_closed()) continue;
      if (!has_way_around()) break;
      return rewrite();
    }
    return {};
  }

 private:
  static constexpr u32 kMaxSteps = 8;

  bool needs_frame(BlockId block) const {
    bool needs = false;
    for (const InstId id : function_.insts_of(block)) {
      const Inst& inst = function_[id];
      FrameNeeds own;
      if (!is_tail_call(emitter_.module, inst)) own.note(emitter_, inst);
      needs |= own.has_calls || own.has_inline_asm || inst.type == Type::F80 || inst.op == Op::ReturnAddress ||
               inst.op == Op::StackSave;
      needs |= inst.op == Op::Param &&
               emitter_.module[function_.signature].operands[inst.imm].place >= ir::AbiValue::Place::Stack;
      function_.for_each_operand(
          inst, [&](Value operand) { needs |= operand.is_slot() || function_.type_of(operand) == Type::F80; });
    }
    return needs;
  }

  bool is_inside(BlockId block) const { return block.index >= block_count_ || dominators_.dominates(top_, block); }

  bool is_closed() const {
    const auto can_follow = [&](BlockId next) {
      return next != top_ &&
             (is_inside(next) || (function_[function_.after_phis(next)].op == Op::Return && !function_[next].label));
    };
    return !function_[top_].label && std::ranges::all_of(cfg_.order(), [&](BlockId block) {
      return !is_inside(block) || std::ranges::all_of(function_.successors(block), can_follow);
    });
  }

  bool has_way_around() const {
    const auto is_warm_outside = [&](BlockId block) { return !is_inside(block) && !function_[block].is_cold; };
    return std::ranges::any_of(cfg_.order(), [&](BlockId block) {
      return is_warm_outside(block) && function_.terminator(block).op == Op::Return;
    });
  }

  // Takes over the edges that come from inside.
  BlockId copy_return(BlockId original) {
    const BlockId copy = function_.add_block();
    function_.place(copy);
    Inst exit = function_.terminator(original);
    SmallVector<Value> results(function_.list(exit));
    for (const InstId id : function_.phis_of(original)) {
      std::array<SmallVector<BlockId>, 2> from;
      std::array<SmallVector<Value>, 2> values;
      for (u32 index = 0; index < function_[id].list_size(); ++index) {
        const BlockId source = function_.phi_blocks(function_[id])[index];
        from[is_inside(source)].push_back(source);
        values[is_inside(source)].push_back(function_.list(function_[id])[index]);
      }
      Inst phi = function_[id];
      function_.set_phi_inputs(function_[id], from[0], values[0]);
      function_.set_phi_inputs(phi, from[1], values[1]);
      const InstId own = function_.create(phi);
      function_.link(own, copy);
      std::ranges::replace(results, Value(id), Value(own));
    }
    function_.set_list(exit, results);
    function_.link(function_.create(exit), copy);
    return copy;
  }

  BlockId rewrite() {
    SmallVector<BlockId, 64> copies;
    copies.resize(block_count_);
    for (const BlockId block : cfg_.order()) {
      for (u32 index = 0; is_inside(block) && index < function_[block].successor_count; ++index) {
        const BlockId next = function_.successors(block)[index];
        if (is_inside(next)) continue;
        if (!copies[next.index]) copies[next.index] = copy_return(next);
        function_.successors(block)[index] = copies[next.index];
      }
    }
    const BlockId start = function_.split_block(function_.after_phis(top_));
    function_[start].is_placed = true;
    function_[start].is_cold = function_[top_].is_cold;
    function_.link(function_.create({.op = Op::Jump}), top_);
    function_.set_successors(top_, {&start, 1});

    // The copies of returns go where they can be fallen into, in front of the cold blocks.
    FlatVector<BlockId>& layout = function_.layout;
    const auto rank = [&](BlockId block) {
      return block == top_ ? 1 : block == start ? 2 : !is_inside(block) ? 0 : function_[block].is_cold ? 4 : 3;
    };
    layout.push_back(start);
    std::ranges::stable_sort(layout, {}, rank);
    copy_live_values(start, {std::ranges::find(layout, start), layout.end()});
    return start;
  }

  void copy_live_values(BlockId start, std::span<const BlockId> inside) {
    const u32 inst_count = function_.insts.size();
    SmallVector<Value, 64> copies;
    SmallVector<InstId> originals;
    copies.resize(inst_count);
    for (const BlockId block : inside) {
      for (const InstId id : function_.insts_of(block)) {
        function_.for_each_operand(function_[id], [&](Value& operand) {
          if (!operand.is_inst() || function_[operand.inst()].op == Op::Undef) return;
          const BlockId home = function_[operand.inst()].block;
          if (home != top_ && is_inside(home)) return;
          if (!copies[operand.index()]) copies[operand.index()] = InstId(inst_count + originals.size());
          if (copies[operand.index()].index() == inst_count + originals.size()) originals.push_back(operand.inst());
          operand = copies[operand.index()];
        });
      }
    }
    const InstId first = function_[start].first;
    for (const InstId original : originals) {
      function_.link(
          function_.create({.op = Op::Copy, .type = function_[original].type, .flags = kRealCopy, .args = {original}}),
          start, first);
    }
  }

  const Emitter& emitter_;
  ir::Function& function_;
  const ir::Cfg& cfg_;
  const ir::Dominators& dominators_;
  const u32 block_count_ = function_.blocks.size();
  BlockId top_;
};

}  // namespace

BlockId shrink_wrap(const Emitter& emitter, const ir::Cfg& cfg, const ir::Dominators& dominators,
                    const ir::Loops& loops) {
  return Wrapper(emitter, cfg, dominators).run(loops);
}

}  // namespace quern::codegen::optimizing
