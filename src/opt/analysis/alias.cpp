// Escape analysis ignores control flow: a slot whose address gets out anywhere is taken to be out everywhere.
#include "opt/analysis/alias.h"

namespace quern::opt {
namespace {

constexpr u32 kMaxPointerSteps = 12;

i64 block_size(Body& body, const Inst& inst) {
  const std::optional<i64> size = body.word_constant(body.resolve(inst.args[2]));
  return size && *size >= 0 && *size < Place::kUnknownSize ? *size : Place::kUnknownSize;
}

bool touches_memory(const InlineAsm& statement) {
  return statement.is_basic || std::ranges::any_of(statement.operands, &AsmOperand::in_memory) ||
         contains(statement.clobbers, "memory");
}

// The value with which a pointer that steps through a loop starts, or else nothing.
Value start_of_walk(Body& body, Value pointer) {
  if (body.op_of(pointer) != Op::Phi || body[pointer.inst()].list_size() != 2) return {};
  const std::span<const Value> inputs = body.function.list(body[pointer.inst()]);
  const Value next = body.resolve(inputs[1]);
  const bool steps =
      next.is_inst() && is_derived_pointer(body[next.inst()]) && body.resolve(body[next.inst()].args[0]) == pointer;
  return steps ? body.resolve(inputs[0]) : Value();
}

bool are_different_classes(AliasClass a, AliasClass b) {
  if (!a || !b) return false;
  return type_class(a) != type_class(b) || (member_class(a) && member_class(b) && a != b);
}

}  // namespace

Place place_at(Body& body, Value address, i64 offset, i64 size, AliasClass alias) {
  Value pointer = body.resolve(address);
  Place place{pointer, {}, offset, size, alias};
  for (u32 step = 0; step < kMaxPointerSteps; ++step) {
    if (const Value start = start_of_walk(body, pointer)) {
      pointer = start;
      continue;
    }
    if (!pointer.is_inst() || !is_derived_pointer(body[pointer.inst()])) {
      place.object = pointer;
      break;
    }
    const Inst& add = body[pointer.inst()];
    const bool moves_base = pointer == place.base && add.args[1].is_small();
    pointer = body.resolve(add.args[0]);
    if (moves_base) {
      place.base = pointer;
      place.offset += add.args[1].small_value();
    }
  }
  return place;
}

Place place_of(Body& body, const Inst& inst) {
  if (is_slot_marker(inst.op)) return place_at(body, inst.args[0], 0, body.function[inst.args[0].slot()].size);
  if (is_block_operation(inst.op)) return place_at(body, inst.args[0], 0, block_size(body, inst));
  return place_at(body, inst.args[0], inst.imm, bytes_accessed(accessed_type(body.function, inst)), inst.alias_class());
}

Place source_of(Body& body, const Inst& inst) { return place_at(body, inst.args[1], 0, block_size(body, inst)); }

bool is_always_readable(const Body& body, const Place& place) {
  u64 size = 0;
  if (place.base.is_slot()) size = body.function[place.base.slot()].size;
  if (place.base.is_global()) {
    const Global& global = body.module[place.base.global()];
    if (global.kind == GlobalKind::Variable && global.linkage != Linkage::Weak && !global.alias_of) size = global.size;
  }
  return place.offset >= 0 && static_cast<u64>(place.end()) <= size;
}

PointerUse classify_use(const Inst& inst, u32 operand) {
  using enum PointerUse;
  if (is_volatile(inst)) return Escape;
  switch (inst.op) {
  case Op::Add: return operand == 0 && is_derived_pointer(inst) ? Derive : Escape;
  case Op::Load: return Read;
  case Op::Store:
  case Op::MemSet: return operand == 0 ? Write : Escape;
  case Op::MemCopy:
  case Op::MemMove: return operand == 0 ? Write : operand == 1 ? Read : Escape;
  case Op::ICmp:
  case Op::IsConstant:
  case Op::ObjectSize: return Compare;
  case Op::SlotStart:
  case Op::SlotEnd: return Marker;
  default: return Escape;
  }
}

AliasAnalysis::AliasAnalysis(Body& body) : body_(body) {
  for (const Slot& slot : body.function.slots) slots_.push_back({slot.stays_in_memory});
  for_each_object_use(body, [&](Value object, InstId, PointerUse use) {
    if (object.is_global()) {
      loses_private_globals_ |= use == PointerUse::Escape && body.facts[object.global()].is_private;
      return;
    }
    slots_[object.index()].escapes |= use == PointerUse::Escape;
    slots_[object.index()].is_read |= use == PointerUse::Read;
  });
}

// Only pointers that are visibly derived from it can reach it.
bool AliasAnalysis::is_hidden(Value object) const {
  if (object.is_slot()) return !escapes(object.slot());
  return object.is_global() && body_.facts[object.global()].is_private && !loses_private_globals_;
}

// It came into being during this call of the function.
bool AliasAnalysis::is_new_object(Value object) const {
  const Op op = body_.op_of(object);
  return object.is_slot() || op == Op::Alloca ||
         (is_call(op) && body_.facts.callee_has(body_[object.inst()], kAttrMalloc));
}

bool AliasAnalysis::are_different_objects(Value a, Value b) const {
  if (!a || !b || a == b) return false;
  if (is_hidden(a) || is_hidden(b)) return true;
  if (a.is_global() && b.is_global()) {
    return !body_.facts[a.global()].shares_address || !body_.facts[b.global()].shares_address;
  }
  const auto is_known = [&](Value object) {
    return object.is_global() || body_.op_of(object) == Op::Param || is_new_object(object);
  };
  const auto is_exclusive = [&](Value object) {
    return is_new_object(object) || (body_.op_of(object) == Op::Param && body_[object.inst()].has(kRestricted));
  };
  return (is_exclusive(a) && is_known(b)) || (is_exclusive(b) && is_known(a));
}

bool AliasAnalysis::may_overlap(const Place& a, const Place& b) const {
  if (a.base == b.base) return a.offset < b.end() && b.offset < a.end();
  if (are_different_classes(a.alias, b.alias)) return false;
  return !are_different_objects(a.object, b.object);
}

bool AliasAnalysis::opaque_may_touch(const Inst& inst, const Place& place, bool writing) const {
  if (place.object.is_slot() && !escapes(place.object.slot())) return false;
  if (inst.op == Op::Asm) return touches_memory(*body_.function.asms[inst.imm]);
  if (!is_call(inst.op)) return true;
  const Effects effects = body_.facts.effects(inst);
  return ((writing ? effects.writes : effects.reads) & class_set(place.alias)) != 0;
}

bool AliasAnalysis::may_write(const Inst& inst, const Place& place) const {
  if (!has_trait(inst.op, kWrites)) return false;
  if (place.object.is_global() && body_.facts[place.object.global()].contents) return false;
  // An access through some other pointer is within the slot's lifetime if it is to the slot at all.
  if (is_slot_marker(inst.op)) return !place.object || place.object == inst.args[0];
  if (has_trait(inst.op, kEffect)) return opaque_may_touch(inst, place, true);
  return may_overlap(place_of(body_, inst), place);
}

bool AliasAnalysis::may_read(const Inst& inst, const Place& place) const {
  if (!has_trait(inst.op, kReads)) return false;
  if (has_trait(inst.op, kEffect)) return opaque_may_touch(inst, place, false);
  return may_overlap(inst.op == Op::Load ? place_of(body_, inst) : source_of(body_, inst), place);
}

}  // namespace quern::opt
