// Numbers are given out first, so that one walk can then copy instructions that refer forwards.
#include "opt/importer.h"

#include "ir/bindings.h"

namespace quern::opt {
namespace {

constexpr auto is_same = [](const VariableValue& a, const VariableValue& b) {
  return std::bit_cast<u128>(a) == std::bit_cast<u128>(b);
};

}  // namespace

Importer::Importer(Function& to, const Function& from, LocationIndex call_site)
    : to_(to), from_(from), call_site_(call_site) {
  values_.resize(from.insts.size());
  blocks_.resize(from.blocks.size());
  slots_.resize(from.slots.size());
  locations_.resize(from.locations.size());
  if (from.locations.empty()) return;
  calls_.resize(from.inlined_call_count + 1);
  // Old locations pile up, but an instruction rarely has more than one of its own.
  to.locations.reserve(to.locations.size() + std::min(from.locations.size(), from.insts.size()));
  if (call_site == 0) return;
  Location site = to.locations[call_site];
  site.call = calls_[0] = ++to.inlined_call_count;
  call_site_ = to.add_location(site);
}

void Importer::import() {
  const u32 first_inst = to_.insts.size();
  u32 next_inst = first_inst;
  for (const BlockId block : from_.layout) {
    blocks_[block.index] = to_.add_block();
    for (const InstId id : from_.insts_of(block)) {
      if (!values_[id.index]) values_[id.index] = InstId(next_inst++);
    }
  }
  to_.insts.reserve(next_inst);
  if (call_site_ == 0 && from_.locations.size() > kClosingLocation && to_.locations.empty()) {
    for (const LocationIndex location : {kOpeningLocation, kClosingLocation}) translate(location);
  }
  // Debug records name slots by number.
  for (u32 slot = 0; slot < from_.slots.size(); ++slot) {
    if (from_.slots[slot].stays_in_memory) translate(Value(SlotId(slot)));
  }

  for (const BlockId block : from_.layout) {
    const BlockId copy = blocks_[block.index];
    to_.place(copy);
    to_[copy].label = from_[block].label;
    to_[copy].is_cold = from_[block].is_cold;
    to_.set_successors(copy, from_.successors(block));
    for (BlockId& successor : to_.successors(copy)) successor = blocks_[successor.index];
    for (const InstId id : from_.insts_of(block)) {
      if (values_[id.index] == Value(InstId(to_.insts.size()))) to_.link(to_.create(translate(from_[id])), copy);
    }
  }
  if (!from_.bindings.empty()) translate_bindings();
}

Value Importer::translate(Value value) {
  if (value.is_inst()) return values_[value.index()];
  if (value.is_slot()) {
    SlotId& slot = slots_[value.index()];
    if (!slot) {
      slot = SlotId(to_.slots.size());
      Slot& copy = to_.slots.push_back(from_[value.slot()]);
      if (copy.variable != 0) copy.inlined_call = translate_call(copy.inlined_call);
    }
    return slot;
  }
  if (value.is_constant() && !value.is_small()) return to_.constant(from_.type_of(value), from_.constant_bits(value));
  return value;
}

LocationIndex Importer::translate(LocationIndex location) {
  if (location == 0) return call_site_;
  if (!locations_[location]) {
    Location copy = from_.locations[location];
    copy.inlined_at = translate(copy.inlined_at);
    if (copy.call != 0) copy.call = translate_call(copy.call);
    locations_[location] = to_.add_location(copy);
  }
  return locations_[location];
}

// Number 0 is the function itself.
u32 Importer::translate_call(u32 call) {
  if (call != 0 && calls_[call] == 0) calls_[call] = ++to_.inlined_call_count;
  return calls_[call];
}

// Last, so that a binding keeps no slot alive. Most locations list what a recent one of their scope did, and share
// that.
void Importer::translate_bindings() {
  struct Recent {
    u32 first_original = 0;
    u32 first_copy = 0;
    u16 original_count = 0;
    u16 copy_count = 0;
  };
  std::array<Recent, 16> by_scope;
  for (const LocationIndex copy : locations_) {
    if (copy == 0 || to_.locations[copy].binding_count == 0) continue;
    Location& location = to_.locations[copy];
    if (hides_own_variables_ && location.inlined_at == call_site_) {
      location.binding_count = 0;
      continue;
    }
    Recent& recent = by_scope[location.scope % by_scope.size()];
    if (recent.first_original != location.first_binding || recent.original_count != location.binding_count) {
      recent.first_original = location.first_binding;
      recent.original_count = location.binding_count;
      const u32 first = to_.bindings.size();
      append_bindings(from_.bindings_of(location));
      const std::span<const VariableValue> all = to_.bindings;
      if (std::ranges::equal(all.subspan(first), all.subspan(recent.first_copy, recent.copy_count), is_same)) {
        to_.bindings.truncate(first);
      } else {
        recent.first_copy = first;
        recent.copy_count = all.size() - first;
      }
    }
    location.first_binding = recent.first_copy;
    location.binding_count = recent.copy_count;
  }
}

void Importer::append_bindings(std::span<const VariableValue> bindings) {
  for (VariableValue binding : bindings) {
    settle(from_, binding);
    if (!binding.value || (binding.value.is_slot() && !slots_[binding.value.index()])) continue;
    binding.value = translate(binding.value);
    to_.bindings.push_back(binding);
  }
}

Inst Importer::translate(Inst inst) {
  inst.location = translate(inst.location);
  if (inst.op == Op::Phi) {
    to_.set_phi_inputs(inst, from_.phi_blocks(inst), from_.list(inst));
    for (BlockId& block : to_.phi_blocks(inst)) block = blocks_[block.index];
  } else if (has_trait(inst.op, kHasList)) {
    to_.set_list(inst, from_.list(inst));
  }
  to_.for_each_operand(inst, [&](Value& operand) { operand = translate(operand); });
  if (inst.op == Op::Switch) {
    const std::span<const SwitchCase> cases = from_.switch_cases(inst);
    inst.set_list_range(to_.case_pool.size(), cases.size());
    to_.case_pool.append(cases);
  } else if (inst.op == Op::Asm) {
    to_.asms.push_back(from_.asms[inst.imm]);
    inst.imm = to_.asms.size() - 1;
  } else if (inst.op == Op::LandingPad) {
    to_.pads.push_back(from_.pads[inst.imm]);
    inst.imm = to_.pads.size() - 1;
    to_.personality = from_.personality;
  }
  return inst;
}

}  // namespace quern::opt
