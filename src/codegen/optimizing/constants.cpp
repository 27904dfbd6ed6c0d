// Constants and addresses are made again at each use. Where that takes instructions, the registers that all values have
// left free keep them instead: through an inner loop, or between uses in one block.
#include "codegen/optimizing/allocator.h"

namespace quern::codegen::optimizing {
namespace {

// The operands that only tell the emitter what to do.
bool is_descriptive(Op op, u32 operand, Value value) {
  if (op == Op::MemCopy || op == Op::MemSet) return !value.is_global();
  return is_call(op) || op == Op::ThreadAddress || op == Op::TypeSelector || (op == Op::Shuffle && operand == 2);
}

}  // namespace

void Allocator::find_constant_uses(BlockId block, FlatVector<ConstantUse>& uses) const {
  for (const InstId id : function_->insts_of(block)) {
    const Node& node = selection_[id];
    if (node.form == Form::Skipped) continue;
    for (u32 operand = 0; operand <= Node::kBaseOperand; ++operand) {
      const Value value = node.operand_or_base(operand);
      if (!value || value.is_inst() || is_descriptive((*function_)[id].op, operand, value)) continue;
      if (const u32 cost = selection_.constant_cost(id, operand))
        uses.push_back({value, liveness_.position(id), cost, liveness_.frequency(block)});
    }
  }
}

// Calls visit(span) with the uses of each constant, in order.
template <class Visit>
void Allocator::for_each_constant(std::span<ConstantUse> uses, const Visit& visit) {
  std::ranges::sort(uses, {}, [](const ConstantUse& use) { return u64{use.value.bits()} << 32 | use.position; });
  while (!uses.empty()) {
    const auto is_same = [&](const ConstantUse& use) { return use.value == uses[0].value; };
    const std::size_t count = std::ranges::find_if_not(uses, is_same) - uses.begin();
    visit(uses.first(count));
    uses = uses.subspan(count);
  }
}

void Allocator::cache_constants_in(ir::LoopId loop) {
  constant_uses_.clear();
  for (const BlockId block : loops_.blocks(loop)) find_constant_uses(block, constant_uses_);
  for_each_constant(constant_uses_, [&](std::span<const ConstantUse> uses) {
    float benefit = -static_cast<float>(uses[0].cost) * entry_frequency(loop);
    for (const ConstantUse& use : uses) benefit += static_cast<float>(use.cost) * use.frequency;
    if (benefit > 0 && spend_on_cache_through(loop))
      add_constant_cache(uses[0].value, segments_of(loop), benefit, loop);
  });
}

// One for each run of uses between calls.
void Allocator::cache_constants_in(BlockId block) {
  constant_uses_.clear();
  find_constant_uses(block, constant_uses_);
  for_each_constant(constant_uses_, [&](std::span<const ConstantUse> uses) {
    for (std::size_t first = 0, end = 0; first < uses.size(); first = end) {
      // An address may take one more instruction to make than an access at it spends.
      i32 saved = -static_cast<i32>(std::max(uses[first].cost, uses[first].value.is_global() ? 2u : 1u));
      Segment segment{uses[first].position, 0};
      for (; end < uses.size(); ++end) {
        const Segment calls = calls_within({segment.start, uses[end].position + 1});
        if (end != first && calls.start != calls.end) break;
        saved += static_cast<i32>(uses[end].cost);
        segment.end = uses[end].position + 1;
      }
      if (saved > 0)
        add_constant_cache(uses[0].value, arena_.copy(std::span<const Segment>(&segment, 1)),
                           static_cast<float>(saved) * uses[0].frequency, {});
    }
  });
}

void Allocator::add_constant_cache(Value constant, std::span<const Segment> segments, float benefit, ir::LoopId loop) {
  bundles_.push_back({.segments = segments,
                      .constant = constant,
                      .stores_definitions = true,
                      .is_cache = true,
                      .loop = loop,
                      .benefit = benefit});
  enqueue(bundles_.size() - 1);
}

void Allocator::add_constant_caches() {
  const auto is_worthwhile = [&](ir::LoopId loop) {
    return loop && can_cache_through(loop) && !(*function_)[loops_[loop].header].is_cold &&
           !emitter_.options.optimize_size;
  };
  for (u32 index = 0; index < loops_.count(); ++index) {
    if (is_worthwhile(ir::LoopId(index))) cache_constants_in(ir::LoopId(index));
  }
  if (!machine_.has_costly_constants) return;
  for (const BlockId block : cfg_.order()) {
    if (!is_worthwhile(loops_.loop_of(block))) cache_constants_in(block);
  }
}

}  // namespace quern::codegen::optimizing
