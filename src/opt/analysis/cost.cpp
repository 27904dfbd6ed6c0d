// The size model assumes a machine with base + index addressing and fused compare-and-branch.
#include "opt/analysis/cost.h"

namespace quern::opt {

u32 size_of_inst(const Function& function, const Inst& inst) {
  using enum Op;
  switch (inst.op) {
  case Nop:
  case Undef:
  case Param:
  case Phi:
  case Result:
  case Copy:
  case Trunc:
  case SlotStart:
  case SlotEnd:
  case IsConstant:
  case ObjectSize:
  case Jump:
  case Return:
  case Unreachable: return 0;
  case ZExt:
  case SExt: return inst.args[0].is_inst() && function[inst.args[0].inst()].op == Load ? 0 : 1;
  case Add: return inst.has(kInBounds) && !inst.args[1].is_constant() ? 0 : 1;
  case Call:
  case Invoke:
  case Asm: return 2 + inst.list_size();
  case Switch: return 3 + inst.list_size() / 2;
  case MemCopy:
  case MemMove:
  case MemSet:
  case SDiv:
  case UDiv:
  case SRem:
  case URem: return 4;
  case Select: return 2;
  default: return 1;
  }
}

u32 size_of_block(const Function& function, BlockId block) {
  u32 size = 0;
  for (const InstId id : function.insts_of(block)) size += size_of_inst(function, function[id]);
  return size;
}

u32 size_of_function(const Function& function) {
  u32 size = 0;
  for (const BlockId block : function.layout) size += size_of_block(function, block);
  return size;
}

bool can_duplicate(const Body& body, BlockId block) {
  if (body.is_pinned(block)) return false;
  for (const InstId id : body.function.insts_of(block)) {
    const Op op = body[id].op;
    // Assembly may define a label, and a path must not give IsConstant an answer that the whole does not have.
    if (op == Op::Invoke || op == Op::IndirectJump || op == Op::Asm || op == Op::IsConstant) return false;
  }
  return true;
}

bool can_speculate(const Body& body, const Inst& inst) {
  if (!has_trait(inst.op, kPure) || follows_rounding_mode(body, inst)) return false;
  if (!has_trait(inst.op, kMayTrap)) return true;
  const std::optional<i64> divisor = body.word_constant(inst.args[1]);
  return divisor && *divisor != 0 && *divisor != -1;
}

bool has_side_effects(const Body& body, const Inst& inst) {
  if (inst.op == Op::Call) return !body.facts.effects(inst).is_removable();
  return has_trait(inst.op, kWrites | kEffect | kTerminator) || is_volatile(inst);
}

bool may_leave(const Body& body, const Inst& inst) {
  if (!is_call(inst.op)) return inst.op == Op::Asm || inst.op == Op::DebugTrap || is_volatile(inst);
  const Effects effects = body.facts.effects(inst);
  return effects.may_stall || effects.may_unwind || !effects.may_return;
}

namespace {

bool is_cold_in_itself(const Body& body, BlockId block) {
  const Op exit = body.function.terminator(block).op;
  if (body.function[block].is_cold || exit == Op::Unreachable || exit == Op::Trap || exit == Op::Resume) return true;
  for (const InstId id : body.function.insts_of(block)) {
    const Inst& inst = body[id];
    if (inst.op == Op::LandingPad || (is_call(inst.op) && body.facts.callee_has(inst, kAttrCold))) return true;
  }
  return false;
}

bool is_unlikely_edge(const Function& function, BlockId from, BlockId to) {
  const Inst& terminator = function.terminator(from);
  return terminator.op == Op::Branch && terminator.has(function.successors(from)[0] == to ? kUnlikely : kLikely);
}

}  // namespace

Table<bool> find_cold_blocks(Body& body) {
  const Function& function = body.function;
  const Cfg& cfg = body.cfg();
  Table<bool> cold;
  cold.resize(function.blocks.size());
  const auto is_cold = [&](BlockId block) { return cold[block.index]; };
  // Backwards: a block that leads only to cold ones.
  for (u32 position = cfg.order().size(); position-- > 0;) {
    const BlockId block = cfg.order()[position];
    const std::span<const BlockId> successors = function.successors(block);
    cold[block.index] =
        is_cold_in_itself(body, block) || (!successors.empty() && std::ranges::all_of(successors, is_cold));
  }
  // If every way through the function is cold, such as one that ends in exit(), then none is.
  if (cold[function.entry().index]) cold.assign(cold.size(), false);
  // Forwards: a block that only cold edges enter.
  for (const BlockId block : cfg.order().subspan(1)) {
    cold[block.index] |= std::ranges::all_of(cfg.predecessors(block), [&](BlockId from) {
      return cfg.position(from) >= cfg.position(block) || is_cold(from) || is_unlikely_edge(function, from, block) ||
             (function.terminator(from).op == Op::Invoke && function.successors(from)[1] == block);
    });
  }
  return cold;
}

}  // namespace quern::opt
