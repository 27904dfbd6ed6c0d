// Entering a nest of loops at an inner one would make them all one loop to the optimizer. So the current round of each
// enclosing loop is finished in a layer of copied blocks of its own, and layer 0 is the function as it was.
#include "run/jit/continuation.h"

#include "ir/builder.h"
#include "ir/loops.h"
#include "run/jit/counters.h"
#include "run/jit/object_uses.h"

namespace quern::run::jit {
namespace {

using namespace ir;

constexpr u32 kMaxEnclosingLoops = 6;
// Nothing larger is likely to become values, and the stack would hold it twice.
constexpr u64 kMaxCopiedSize = 256;

// By slot: whether it may hold something at the start of `head`. A lifetime runs from any mention to a SlotEnd.
FlatVector<bool> find_living_slots(const Function& function, const Cfg& cfg, BlockId head) {
  struct Mention {
    BlockId block;
    u8 bit;
    bool is_end;
  };
  const u32 word_count = (function.slots.size() + 63) / 64;
  Groups<Mention> mentions;
  mentions.build(word_count, [&](auto add) {
    for_each_inst(function, [&](const Inst& inst) {
      function.for_each_operand(inst, [&](Value operand) {
        if (!operand.is_slot()) return;
        add(operand.index() / 64, Mention{inst.block, static_cast<u8>(operand.index() % 64), inst.op == Op::SlotEnd});
      });
    });
  });

  struct Flow {
    u64 living = 0;  // at the end of the block
    u64 ended = 0;
  };
  FlatVector<Flow> flows;
  const auto living_before = [&](BlockId block) {
    u64 living = 0;
    for (const BlockId source : cfg.predecessors(block)) living |= flows[source.index].living;
    return living;
  };
  FlatVector<bool> is_living;
  for (u32 word = 0; word < word_count; ++word) {
    flows.assign(function.blocks.size(), {});
    for (const Mention& mention : mentions[word]) {
      Flow& flow = flows[mention.block.index];
      const u64 bit = u64{1} << mention.bit;
      flow = mention.is_end ? Flow{flow.living & ~bit, flow.ended | bit} : Flow{flow.living | bit, flow.ended};
    }
    for (bool has_changed = true; std::exchange(has_changed, false);) {
      for (const BlockId block : cfg.order()) {
        Flow& flow = flows[block.index];
        const u64 living = flow.living | (living_before(block) & ~flow.ended);
        has_changed |= std::exchange(flow.living, living) != living;
      }
    }
    for (u64 living = living_before(head), bit = 1; bit != 0; bit <<= 1) is_living.push_back(living & bit);
  }
  return is_living;
}

class ContinuationMaker {
 public:
  ContinuationMaker(Module& module, const LoopForm& form, BlockId head)
      : module_(module), form_(form), source_(form.function), head_(head), b_(module) {}

  std::optional<Continuation> make() {
    if (has_call_that_returns_twice(source_)) return {};
    cfg_.compute(source_);
    choose_layers();
    out_ = source_;
    out_.insts.clear();
    out_.blocks.clear();
    out_.layout.clear();
    out_.pads.clear();
    b_.begin(out_, source_.global, loop_entry_signature(module_, source_));
    take_over_slots();
    find_blocks();
    b_.jump(layers_.back().copies[head_.index]);
    for (u32 layer = layers_.size(); layer-- > 0;) copy_layer(layer);
    if (depends_on_frame_) return {};
    protect_stack();
    return std::move(result_);
  }

 private:
  struct Layer {
    LoopId loop;  // none for layer 0, and for one that only leads away from a label
    FlatVector<BlockId> copies;
  };

  void choose_layers() {
    Dominators dominators;
    dominators.compute(cfg_);
    loops_.compute(source_, cfg_, dominators);
    if (source_[head_].label) layers_.emplace_back();
    for (LoopId loop = loops_.loop_of(head_); loop && layers_.size() < kMaxEnclosingLoops; loop = loops_[loop].parent) {
      if (loops_[loop].header != head_) layers_.push_back({loop});
    }
    layers_.emplace_back();
    std::ranges::reverse(layers_);
    for (Layer& layer : layers_) layer.copies.resize(source_.blocks.size());
  }

  // The layer that successor `number` of a block's copy lies in.
  u32 layer_after(u32 layer, BlockId from, u32 number) const {
    const BlockId to = source_.successors(from)[number];
    if (source_[to].label) return 0;
    if (number == 0 && source_.terminator(from).op == Op::Invoke) return layer;
    const auto stays_in = [&](LoopId loop) {
      return loop ? loops_.contains(loop, to) && loops_[loop].header != to : cfg_.position(to) > cfg_.position(from);
    };
    while (layer > 0 && !stays_in(layers_[layer].loop)) --layer;
    return layer;
  }

  void find_blocks() {
    std::vector<std::pair<u32, BlockId>> pending;
    const auto reach = [&](u32 layer, BlockId block) {
      if (layers_[layer].copies[block.index]) return;
      layers_[layer].copies[block.index] = out_.add_block();
      pending.emplace_back(layer, block);
    };
    for (reach(layers_.size() - 1, head_); !pending.empty();) {
      const auto [layer, block] = pending.back();
      pending.pop_back();
      const std::span<const BlockId> successors = source_.successors(block);
      for (u32 number = 0; number < successors.size(); ++number)
        reach(layer_after(layer, block, number), successors[number]);
    }
  }

  void copy_layer(u32 layer) {
    const std::span<const BlockId> copies = layers_[layer].copies;
    FlatVector<InstId> insts;
    insts.resize(source_.insts.size());
    const u32 first_inst = out_.insts.size();
    for (const BlockId block : source_.layout) {
      const BlockId copy = copies[block.index];
      if (!copy) continue;
      out_.place(copy);
      out_[copy].is_cold = source_[block].is_cold;
      if (layer == 0) out_[copy].label = source_[block].label;
      for (const InstId id : source_.insts_of(block)) {
        if (!marks_borrowed_slot(source_[id])) out_.link(insts[id.index] = copy_inst(source_[id]), copy);
      }
      SmallVector<BlockId> successors(source_.successors(block));
      for (u32 number = 0; number < successors.size(); ++number)
        successors[number] = layers_[layer_after(layer, block, number)].copies[successors[number].index];
      out_.set_successors(copy, successors);
    }
    for (Inst& inst : std::span(out_.insts).subspan(first_inst)) {
      out_.for_each_operand(inst, [&](Value& operand) {
        if (operand.is_inst()) operand = insts[operand.index()];
      });
    }
  }

  bool marks_borrowed_slot(const Inst& inst) const {
    return (inst.op == Op::SlotStart || inst.op == Op::SlotEnd) && is_borrowed_[inst.args[0].index()];
  }

  InstId copy_inst(Inst inst) {
    depends_on_frame_ |= inst.op == Op::VaStart || inst.op == Op::FrameAddress || inst.op == Op::ReturnAddress;
    if (has_trait(inst.op, kHasList)) out_.set_list(inst, source_.list(inst));
    if (inst.op == Op::LandingPad) {
      out_.pads.push_back(source_.pads[inst.imm]);
      inst.imm = static_cast<i32>(out_.pads.size() - 1);
    }
    return out_.create(inst);
  }

  void take_over_slots() {
    const Value frame = b_.parameter(0);
    const FlatVector<bool> is_living = find_living_slots(source_, cfg_, head_);
    const FlatVector<ObjectUse> uses = find_slot_uses(module_, source_);
    is_borrowed_.resize(source_.slots.size());
    for (u32 number = 0; number < source_.slots.size(); ++number) {
      const SlotId id(number);
      if (!is_living[number] && !form_.is_held[number]) continue;
      if (uses[number].escapes || source_[id].size > kMaxCopiedSize) {
        result_.borrowed.push_back({id, uses[number].escapes});
        is_borrowed_[number] = true;
        continue;
      }
      b_.emit(Op::SlotStart, Type::Void, id);
      b_.copy_memory(id, b_.load(kPointer, frame, i64{number} * sizeof(void*)), source_[id].size,
                     source_[id].alignment);
    }
  }

  // A stack pointer that the baseline saved lies above this function's frame.
  void protect_stack() {
    Value own_top;
    for (u32 index = 0, count = out_.insts.size(); index < count; ++index) {
      const InstId id(index);
      if (out_[id].op != Op::StackRestore) continue;
      if (!own_top) {
        b_.insert_before(out_[out_.entry()].last);
        own_top = b_.emit(Op::StackSave, kPointer);
      }
      b_.insert_before(id);
      const Value saved = out_[id].args[0];
      const Value lower = b_.select(b_.compare(Cond::ULt, saved, own_top), saved, own_top);
      out_[id].args[0] = lower;
    }
  }

  Module& module_;
  const LoopForm& form_;
  const Function& source_;
  const BlockId head_;
  Continuation result_;
  Function& out_ = result_.function;
  Builder b_;
  Cfg cfg_;
  Loops loops_;
  std::vector<Layer> layers_;
  FlatVector<bool> is_borrowed_;
  bool depends_on_frame_ = false;
};

}  // namespace

std::optional<Continuation> make_continuation(Module& module, const LoopForm& form, BlockId head) {
  return ContinuationMaker(module, form, head).make();
}

}  // namespace quern::run::jit
