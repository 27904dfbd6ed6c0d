// Each summary is one walk over the body.
#include "opt/summary.h"

#include "opt/analysis/cost.h"

namespace quern::opt {
namespace {

// What is likely to fold away at one use of a parameter, if that is a constant.
u32 constant_saving_at(const Inst& user, u32 operand) {
  switch (user.op) {
  case Op::Call:
  case Op::Invoke: return operand == 0 ? 30 : 0;
  case Op::IsConstant: return 30;
  case Op::Switch: return 8 + user.list_size() * 2;
  case Op::Branch: return 6;
  case Op::ICmp: return user.args[1].is_constant() ? 6 : 0;
  case Op::MemCopy:
  case Op::MemSet: return operand == 2 ? 8 : 0;
  default: return !has_trait(user.op, kPure) ? 0 : has_trait(user.op, kMayTrap) && operand == 1 ? 10 : 1;
  }
}

void estimate_savings(const Body& body, Inlinable& result) {
  constexpr u32 kMaxSaving = 60;
  // A slot that no longer escapes can become values.
  constexpr u32 kPromotionSaving = 10;
  std::array<bool, 8> escapes = {};
  const auto add = [&](u8& total, u32 saving) { total = std::min(total + saving, kMaxSaving); };
  for_each_inst(body.function, [&](const Inst& user) {
    u32 operand = 0;
    body.function.for_each_operand(user, [&](Value value) {
      if (body.op_of(value) == Op::Param && static_cast<u32>(body[value.inst()].imm) < escapes.size()) {
        const u32 index = body[value.inst()].imm;
        add(result.constant_saving[index], constant_saving_at(user, operand));
        const PointerUse use = classify_use(user, operand);
        add(result.slot_saving[index], use == PointerUse::Read || use == PointerUse::Write);
        escapes[index] |= use == PointerUse::Escape;
      }
      ++operand;
    });
  });
  for (u32 index = 0; index < escapes.size(); ++index) {
    if (escapes[index]) result.slot_saving[index] = 0;
    if (result.slot_saving[index]) add(result.slot_saving[index], kPromotionSaving);
  }
}

}  // namespace

FlatVector<Reference> find_references(Body& body) {
  const Function& function = body.function;
  FlatVector<Reference> references;
  const auto add_escape = [&](GlobalId global) {
    if (global) references.push_back({global, PointerUse::Escape});
  };
  for_each_object_use(body, [&](Value object, InstId user, PointerUse use) {
    if (!object.is_global()) return;
    if (body.module[object.global()].kind == GlobalKind::Function) {
      const Inst& inst = body[user];
      const bool is_callee =
          is_call(inst.op) && inst.args[0] == object && std::ranges::count(function.list(inst), object) == 0;
      use = is_callee ? PointerUse::Read : PointerUse::Escape;
    }
    references.push_back({object.global(), use, user});
  });
  add_escape(function.personality);
  for (const Pad& pad : function.pads) {
    for (const GlobalId type : pad.catches) add_escape(type);
    for (const GlobalId type : pad.allowed) add_escape(type);
  }
  return references;
}

bool resists_optimization(const Module& module, const Function& function) {
  return module[function.global].has(kAttrNoOptimize | kAttrNaked) || has_call_that_returns_twice(function);
}

Effects infer_effects(Body& body) {
  Effects effects{0, 0, false, false, body.cfg().has_cycle()};
  const auto classes_of = [&](const Place& place) {
    const bool is_constant = place.object.is_global() && body.facts[place.object.global()].contents;
    return place.object.is_slot() || is_constant ? 0 : class_set(place.alias);
  };
  for_each_inst(body.function, [&](const Inst& inst) {
    effects.may_return |= inst.op == Op::Return || inst.op == Op::Asm;
    effects.may_unwind |= inst.op == Op::Resume;
    if (is_call(inst.op)) {
      Effects callee = body.facts.effects(inst);
      // A call of itself adds nothing, except that it may go on for ever and touch this call's slots.
      if (inst.args[0] == Value(body.function.global)) callee = {0, 0, false, true, true};
      effects.reads |= callee.reads;
      effects.writes |= callee.writes;
      effects.may_unwind |= callee.may_unwind && inst.op == Op::Call;
      effects.may_stall |= callee.may_stall || !callee.may_return;
    } else if (has_trait(inst.op, kEffect) || is_volatile(inst)) {
      effects.reads = effects.writes = kAllClasses;
      effects.may_stall = true;
    } else if (inst.op == Op::Load) {
      effects.reads |= classes_of(place_of(body, inst));
    } else if (inst.op == Op::Store || is_block_operation(inst.op)) {
      effects.writes |= classes_of(place_of(body, inst));
      if (has_trait(inst.op, kReads)) effects.reads |= classes_of(source_of(body, inst));
    }
  });
  // An exception that no pad of an Invoke takes passes through without a Resume.
  for (const BlockId block : body.function.layout) {
    if (body.function.terminator(block).op != Op::Invoke) continue;
    const InstId landing = body.function.after_phis(body.function.successors(block)[1]);
    const Pad& pad = body.function.pads[body[landing].imm];
    effects.may_unwind |= !pad.is_cleanup && !contains(pad.catches, GlobalId());
  }
  return effects;
}

u32 find_unused_operands(const Body& body) {
  u32 unused = ~u32{0};
  if (body.module[body.function.signature].is_variadic) return 0;
  for_each_inst(body.function, [&](const Inst& inst) {
    if (inst.op == Op::Param && inst.imm < 32) unused &= ~(u32{1} << inst.imm);
  });
  return unused;
}

Inlinable describe_for_inlining(Body& body) {
  const Function& function = body.function;
  const Global& global = body.module[function.global];
  if (global.has(kAttrNoInline | kAttrNoIpa | kAttrNaked)) return {};
  if (body.module.is_replaceable(function.global) && !global.has(kAttrAlwaysInline) &&
      !(global.has(kAttrInline) && global.linkage == Linkage::External))
    return {};
  Inlinable result{.function = &function,
                   .size = size_of_function(function),
                   .only_call_depth = body.only_call_depth,
                   .needs_force = body.level == Level::None};
  for (const BlockId block : function.layout) result.has_labels |= static_cast<bool>(function[block].label);
  for_each_inst(function, [&](const Inst& inst) {
    if (is_call(inst.op)) (inst.args[0] == Value(function.global) ? result.calls_itself : result.calls_others) = true;
    // A jump might take the original's label from a table.
    if (result.has_labels && (inst.op == Op::IndirectJump || inst.op == Op::Asm)) result.function = nullptr;
    if (inst.op == Op::VaStart || (is_call(inst.op) && inst.has(kReturnsTwice))) result.function = nullptr;
    result.needs_force |= inst.op == Op::Alloca || inst.op == Op::FrameAddress || inst.op == Op::ReturnAddress;
  });
  for (const Slot& slot : function.slots) result.frame_size += slot.size;
  result.has_labels &= result.function != nullptr;
  result.has_filter = std::ranges::any_of(function.pads, &Pad::has_filter);
  estimate_savings(body, result);
  return result;
}

}  // namespace quern::opt
