// What the allocator starts from: bundles, the registers that instructions clobber, and those that they would prefer.
#include "codegen/inline_asm.h"
#include "codegen/optimizing/allocator.h"

namespace quern::codegen::optimizing {
namespace {

// In segments merged, which also take memory.
constexpr u64 kLeastMergeWork = 2'000'000;
constexpr u64 kMergeWorkPerInst = 10;
// A copy can take its source from memory, and one that has been coalesced costs nothing at all.
constexpr float kCopyWeight = 0.4f;

}  // namespace

void Allocator::make_bundles() {
  const ir::Function& function = *function_;
  bundles_.clear();
  hint_list_.clear();
  clobbers_.clear();
  bundle_indices_.assign(function.insts.size(), 0);
  next_members_.assign(function.insts.size(), {});
  merge_budget_ = kLeastMergeWork + kMergeWorkPerInst * function.insts.size();
  const auto weight_of = [&](const Use& use) {
    return liveness_.frequency(use.block) * (use.is_copy ? kCopyWeight : 1);
  };
  for (const InstId value : liveness_.values()) {
    const Use definition = liveness_.definition(value);
    Bundle bundle{.segments = liveness_.segments(value), .first = value, .last = value};
    bundle.definition_weight = liveness_.frequency(definition.block);
    bundle.benefit = function[value].op == Op::Phi ? weight_of(definition) : bundle.definition_weight;
    for (const Use& use : liveness_.uses(value)) bundle.benefit += weight_of(use);
    bundle_indices_[value.index] = bundles_.size();
    bundles_.push_back(bundle);
  }

  // The edges that run most often get the first chance.
  SmallVector<BlockId, 64> sources;
  for (const BlockId block : cfg_.order()) {
    if (!liveness_.phi_inputs(block).empty()) sources.push_back(block);
  }
  std::ranges::stable_sort(sources, std::greater(), [&](BlockId block) { return liveness_.frequency(block); });
  for (const BlockId from : sources) {
    for (const PhiInput& input : liveness_.phi_inputs(from)) {
      connect(input.phi, input.value, std::min(liveness_.frequency(from), liveness_.frequency(input.target)), true);
    }
  }
  for (const BlockId block : cfg_.order()) {
    for (const InstId id : function.insts_of(block)) find_constraints(id);
  }
  hints_.build(function.insts.size(), [&](auto add) {
    for (const FiledHint& filed : hint_list_) add(filed.value.index, filed.hint);
  });
}

void Allocator::hint(Value value, Register reg, float weight) {
  if (value.is_inst() && reg.exists()) hint_list_.push_back({value.inst(), {{}, reg, weight}});
}

// A bundle stays within one loop, so that what happens outside cannot take the loop's register away.
void Allocator::connect(InstId value, Value other, float weight, bool may_merge) {
  if (!other.is_inst() || !selection_[value].is_needed) return;
  const auto loop_of = [&](InstId id) { return loops_.loop_of(liveness_.definition(id).block); };
  if (may_merge && loop_of(value) == loop_of(other.inst()) && merge(value, other.inst())) return;
  hint_list_.push_back({value, {other.inst(), Register(), weight}});
  hint_list_.push_back({other.inst(), {value, Register(), weight}});
}

bool Allocator::is_short(InstId value) const {
  const std::span<const Segment> segments = bundle_of(value).segments;
  const Segment calls = calls_within(segments[0]);
  return segments.size() == 1 && calls.start == calls.end &&
         segments[0].end <= liveness_.extent(liveness_.definition(value).block).end;
}

bool Allocator::merge(InstId a, InstId b) {
  u32 kept = bundle_indices_[a.index];
  u32 dropped = bundle_indices_[b.index];
  if (kept == dropped) return true;
  if (bundles_[kept].segments.size() < bundles_[dropped].segments.size()) std::swap(kept, dropped);
  Bundle& into = bundles_[kept];
  Bundle& from = bundles_[dropped];
  const std::size_t count = into.segments.size() + from.segments.size();
  if (count > merge_budget_) return false;
  merge_budget_ -= count;
  SmallVector<Segment, 64> all;
  std::ranges::merge(into.segments, from.segments, all.extend(count), {}, &Segment::start, &Segment::start);
  if (std::ranges::adjacent_find(all, [](Segment x, Segment y) { return x.end > y.start; }) != all.end()) return false;
  into.segments = arena_.copy(all);
  into.benefit += from.benefit;
  into.definition_weight += from.definition_weight;
  for (InstId member = from.first; member; member = next_members_[member.index]) bundle_indices_[member.index] = kept;
  next_members_[std::exchange(into.last, from.last).index] = from.first;
  from = {};
  return true;
}

void Allocator::hint_arguments(const Inst& inst, std::span<const ir::AbiValue> places,
                               std::span<const Register> integers, float weight) {
  for (u32 index = 0; index < inst.list_size(); ++index) {
    if (places[index].is_in_register())
      hint(selection_.root(function_->list(inst)[index]), Machine::reg_among(integers, places[index]), weight);
  }
}

void Allocator::tie_result(InstId id, const Constraints& constraints, float weight) {
  using Tie = Constraints::Tie;
  const Node& node = selection_[id];
  const auto tie = [&](Value operand) {
    if (operand.is_inst() && node.is_needed) connect(id, operand, weight, is_short(id) || is_short(operand.inst()));
  };
  if (constraints.tie == Tie::Slight) return connect(id, node.operands[0], weight / 4, false);
  if (constraints.tie == Tie::Always) return tie(node.operands[constraints.tied]);
  const auto dies_here = [&](Value operand) {
    if (!operand.is_inst()) return false;
    const std::span<const Segment> segments = liveness_.segments(operand.inst());
    return std::ranges::binary_search(segments, liveness_.position(id) + 1, {}, &Segment::end);
  };
  const bool commutes = has_trait((*function_)[id].op, ir::kCommutative);
  const bool is_tied_already = node.operands[1].is_inst() && &bundle_of(node.operands[1].inst()) == &bundle_of(id);
  if (commutes && is_tied_already) return;
  if (dies_here(node.operands[0])) return tie(node.operands[0]);
  if (commutes && dies_here(node.operands[1])) tie(node.operands[1]);
}

void Allocator::find_constraints(InstId id) {
  const Inst& inst = (*function_)[id];
  const Node& node = selection_[id];
  const float weight = liveness_.frequency(inst.block);
  const auto clobber = [&](RegSet regs) { clobbers_.push_back({liveness_.position(id) + kClobberStep, regs}); };
  const auto own = [&]() -> const ir::Signature& { return emitter_.module[function_->signature]; };
  if (inst.op == Op::Param && own().operands[inst.imm].is_in_register())
    hint(id, machine_.argument_reg(own().operands[inst.imm]), weight);
  if (node.form == Form::Skipped) return;

  switch (inst.op) {
  case Op::Call:
  case Op::Invoke: {
    const ir::Signature& signature = emitter_.module[inst.signature()];
    hint_arguments(inst, signature.operands, machine_.integer_arguments, weight);
    if (!signature.results.empty() && signature.results[0].is_in_register())
      hint(id, machine_.result_reg(signature.results[0]), weight);
    // Nothing could restore a register on the way to the pad.
    if (inst.op == Op::Invoke) clobber(machine_.caller_saved());
    break;
  }
  case Op::Return: return hint_arguments(inst, own().results, machine_.integer_results, weight);
  case Op::Asm: {
    const AsmPlan plan = plan_inline_asm(emitter_, inst, frame_regs_);
    used_ |= plan.used;
    return clobber(plan.used);
  }
  case Op::Copy: return connect(id, node.operands[0], weight, false);
  default: break;
  }
  const Constraints constraints = selection_.constraints(id);
  for (const u32 index : {0, 1}) hint(node.operands[index], constraints.operand_hints[index], weight);
  hint(id, constraints.result_hint, weight);
  if (constraints.clobbers != 0) clobber(constraints.clobbers);
  if (constraints.tie != Constraints::Tie::None) tie_result(id, constraints, weight);
}

}  // namespace quern::codegen::optimizing
