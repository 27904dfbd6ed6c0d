// In SSA form a value is live on the paths that lead back from its uses to its one definition.
#include "codegen/optimizing/liveness.h"

namespace quern::codegen::optimizing {
namespace {

constexpr u32 kMaxCountedDepth = 6;
constexpr float kColdShare = 1.0f / 256;
// Guesses multiply along a chain of branches, and soon say less than this.
constexpr float kLeastWarmShare = 1.0f / 16;
// In blocks that a value is live in, for each instruction of the function.
constexpr u64 kMaxWorkPerInst = 200;

}  // namespace

bool Liveness::run(const Emitter& emitter, const ir::Cfg& cfg, const ir::Loops& loops, const Selection& selection) {
  function_ = emitter.function;
  arena_.reset();
  estimate_frequencies(cfg, loops);
  number(cfg, selection);
  collect_uses(cfg, selection);
  segments_.assign(function_->insts.size(), {});
  visits_.assign(function_->blocks.size(), {});
  u64 work = 0;
  for (const InstId value : values_) {
    work += find_segments(cfg, value);
    if (work > kMaxWorkPerInst * function_->insts.size()) return false;
  }
  return true;
}

// A block's share is how often it runs for each run of its loop's header, or of the entry.
void Liveness::estimate_frequencies(const ir::Cfg& cfg, const ir::Loops& loops) {
  const ir::Function& function = *function_;
  FlatVector<float>& shares = frequencies_;
  shares.assign(function.blocks.size(), 0);
  shares[function.entry().index] = 1;
  SmallVector<float, 16> entry_shares;
  SmallVector<float, 16> header_frequencies;
  entry_shares.resize(loops.count());
  header_frequencies.resize(loops.count());
  const auto scale_of = [&](ir::LoopId loop) { return loop ? header_frequencies[loop.index] : 1.0f; };
  for (const BlockId block : cfg.order()) {
    const ir::LoopId loop = loops.loop_of(block);
    float share = std::clamp(shares[block.index], function[block].is_cold ? kColdShare : kLeastWarmShare, 1.0f);
    if (loops.is_header(block)) {
      entry_shares[loop.index] = std::exchange(share, 1);
      const float trips = loops[loop].depth <= kMaxCountedDepth ? kLoopTrips : 1;
      header_frequencies[loop.index] = scale_of(loops[loop].parent) * entry_shares[loop.index] * trips;
    }
    const auto is_usual = [&](BlockId next) {
      return function[next].is_cold <= function[block].is_cold && (!loop || loops.contains(loop, next));
    };
    const std::span<const BlockId> successors = function.successors(block);
    const float usual_count = static_cast<float>(std::ranges::count_if(successors, is_usual));
    for (const BlockId next : successors) {
      if (cfg.position(next) <= cfg.position(block)) continue;
      if (is_usual(next)) {
        shares[next.index] += share / usual_count;
      } else if (!function[next].is_cold) {
        shares[next.index] += entry_shares[loop.index] * share;
      }
    }
    frequencies_[block.index] = share * scale_of(loop);
  }
}

void Liveness::number(const ir::Cfg& cfg, const Selection& selection) {
  const ir::Function& function = *function_;
  extents_.assign(function.blocks.size(), {});
  positions_.assign(function.insts.size(), 0);
  definitions_.assign(function.insts.size(), {});
  values_.clear();
  end_ = 0;
  for (const BlockId block : function.layout) {
    if (!cfg.is_reachable(block)) continue;
    const Position start = std::exchange(end_, end_ + kInstStep);
    for (const InstId id : function.insts_of(block)) {
      const bool has_code = selection[id].form != Form::Skipped;
      if (has_code) positions_[id.index] = std::exchange(end_, end_ + kInstStep);
      definitions_[id.index] = {has_code ? positions_[id.index] + kResultStep : start, block, !has_code};
      if (selection[id].is_needed) values_.push_back(id);
    }
    extents_[block.index] = {start, end_};
  }
  for (const InstId value : values_) {
    if (function[value].op == Op::Result) definitions_[value.index] = definitions_[function[value].args[0].index()];
  }
}

void Liveness::collect_uses(const ir::Cfg& cfg, const Selection& selection) {
  const ir::Function& function = *function_;
  phi_inputs_.build(function.blocks.size(), [&](auto add) {
    for (u32 index = 0; index < function.blocks.size(); ++index) {
      if (!cfg.is_reachable(BlockId(index))) continue;
      for (const InstId id : function.phis_of(BlockId(index))) {
        for (u32 input = 0; input < function[id].list_size(); ++input) {
          const BlockId from = function.phi_blocks(function[id])[input];
          const Value value = cfg.is_reachable(from) ? selection.root(function.list(function[id])[input]) : Value();
          if (value) add(from.index, PhiInput{BlockId(index), id, value});
        }
      }
    }
  });
  uses_.build(function.insts.size(), [&](auto add) {
    for (const BlockId block : function.layout) {
      if (!cfg.is_reachable(block)) continue;
      for (const InstId id : function.insts_of(block)) {
        if (selection[id].form == Form::Skipped) continue;
        const Op op = function[id].op;
        const Use use{position(id) + (selection[id].reads_late ? kClobberStep : 0), block, has_trait(op, ir::kHasList)};
        selection.for_each_use(id, [&](InstId value) { add(value.index, use); });
      }
      for (const PhiInput& input : phi_inputs(block)) {
        if (input.value.is_inst()) add(input.value.index(), Use{extent(block).end - 1, block, true});
      }
    }
  });
}

// Returns the number of blocks.
u32 Liveness::find_segments(const ir::Cfg& cfg, InstId value) {
  const Use defined = definition(value);
  SmallVector<BlockId, 64> blocks;
  const auto extend = [&](BlockId block, Position end) {
    Visit& visit = visits_[block.index];
    if (visit.value != value) blocks.push_back(block);
    visit = {value, visit.value == value ? std::max(visit.end, end) : end};
  };
  extend(defined.block, defined.position + 1);
  for (const Use& use : uses(value)) extend(use.block, use.position + 1);
  for (u32 next = 1; next < blocks.size(); ++next) {
    for (const BlockId from : cfg.predecessors(blocks[next])) extend(from, extent(from).end);
  }
  std::ranges::sort(blocks, {}, [&](BlockId block) { return extent(block).start; });
  SmallVector<Segment, 32> segments;
  for (const BlockId block : blocks) {
    const Position start = block == defined.block ? defined.position : extent(block).start;
    if (segments.empty() || segments.back().end != start) segments.push_back({start, start});
    segments.back().end = visits_[block.index].end;
  }
  segments_[value.index] = arena_.copy(segments);
  return blocks.size();
}

}  // namespace quern::codegen::optimizing
