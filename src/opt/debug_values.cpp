// A location is never changed, since other instructions share it: an instruction gets a copy with other bindings.
#include "opt/debug_values.h"

namespace quern::opt {
namespace {

// Of one variable. The rest of it is optimized out.
constexpr u32 kMaxPieces = 8;

// Whether the address may be of the slot, through any number of instructions.
bool lies_in(const Function& function, VariableValue binding, SlotId slot) {
  while (binding.is_address && binding.value.is_inst() && bind_to_operand(function, binding)) {
  }
  return binding.is_address && binding.value == Value(slot);
}

// The location, with those bindings of it and of its callers for which keeps(call, binding).
template <class Keeps>
LocationIndex filtered(Function& function, LocationIndex index, const Keeps& keeps) {
  if (index == 0) return 0;
  Location location = function.locations[index];
  const LocationIndex caller = filtered(function, location.inlined_at, keeps);
  SmallVector<VariableValue, 16> kept;
  for (const VariableValue& binding : function.bindings_of(location)) {
    if (keeps(function.locations[caller].call, binding)) kept.push_back(binding);
  }
  if (kept.size() == location.binding_count && caller == location.inlined_at) return index;
  location.inlined_at = caller;
  location.first_binding = function.bindings.size();
  location.binding_count = kept.size();
  function.bindings.append(kept);
  return function.add_location(location);
}

bool has_binding(const Function& function, LocationIndex index, u32 call, VariableValue wanted) {
  while (index != 0 && function.locations[function.locations[index].inlined_at].call != call)
    index = function.locations[index].inlined_at;
  settle(function, wanted);
  return std::ranges::any_of(function.bindings_of(function.locations[index]), [&](VariableValue binding) {
    if (binding.variable != wanted.variable || binding.offset != wanted.offset) return false;
    settle(function, binding);
    return binding.value == wanted.value && binding.addend == wanted.addend && binding.is_address == wanted.is_address;
  });
}

}  // namespace

BindingUpdater::Name& BindingUpdater::add_name(u32 name) {
  if (name >= names_.size()) names_.resize(name + 1);
  names_[name].is_added = true;
  return names_[name];
}

void BindingUpdater::add_piece(u32 name, SlotId slot, u32 offset, u32 size) {
  if (!is_on_) return;
  Name& added = add_name(name);
  added.offset = offset;
  added.size = size;
  slot_names_.resize(function_.slots.size());
  if (slot_names_[slot.index].count++ == 0) slot_names_[slot.index].first = name;
}

void BindingUpdater::add_cloned(u32 name, InstId original) {
  if (!is_on_) return;
  add_name(name);
  inst_names_.resize(function_.insts.size());
  inst_names_[original.index] = {name, 1};
}

BindingUpdater::Names BindingUpdater::names_of(const VariableValue& binding) const {
  const u32 index = binding.value.index();
  if (binding.value.is_inst() && index < inst_names_.size()) return inst_names_[index];
  if (binding.value.is_slot() && binding.is_address && index < slot_names_.size()) return slot_names_[index];
  return {};
}

void BindingUpdater::add_definition(u32 name, Value value) {
  u32& last = names_[name].last_definition;
  if (last == kNone || definitions_[last].block != block_) {
    definitions_.push_back({block_, {}, last});
    last = definitions_.size() - 1;
  }
  definitions_[last].value = value;
  epoch_ += names_[name].is_bound;
}

void BindingUpdater::rebind(InstId id) {
  if (rewrites_.empty()) rewrites_.resize(function_.locations.size());
  if (std::exchange(block_, function_[id].block) != block_) ++epoch_;
  const LocationIndex location = rewrite(function_[id].location);
  function_[id].location = location;
}

LocationIndex BindingUpdater::rewrite(LocationIndex index) {
  if (index == 0 || index >= rewrites_.size() || rewrites_[index].epoch == Rewrite::kNeverNeeded) return index;
  if (rewrites_[index].epoch == epoch_) return rewrites_[index].result;
  Location location = function_.locations[index];
  const LocationIndex caller = rewrite(location.inlined_at);
  const bool has_other_caller = std::exchange(location.inlined_at, caller) != caller;
  const bool differs = rewrite_bindings(location) || has_other_caller;
  rewrites_[index] =
      differs ? Rewrite{epoch_, function_.add_location(location)} : Rewrite{Rewrite::kNeverNeeded, index};
  return rewrites_[index].result;
}

// Returns false if no binding is of a name.
bool BindingUpdater::rewrite_bindings(Location& location) {
  const u32 first = location.first_binding, end = first + location.binding_count;
  if (first == end) return false;
  if (latest_.epoch == epoch_ && latest_.first_original == first && latest_.original_count == end - first) {
    location.first_binding = latest_.first;
    location.binding_count = latest_.count;
    return true;
  }
  const auto is_cloned = [&](InstId id) { return id.index < inst_names_.size() && inst_names_[id.index].count != 0; };
  bool has_name = false;
  for (u32 index = first; index < end; ++index) {
    VariableValue& binding = function_.bindings[index];
    if (!binding.is_address && inst_names_.empty()) continue;
    if (binding.value.is_inst()) settle(function_, binding, is_cloned);
    // The address of a part of a slot that is promoted goes away with it.
    for (VariableValue base = binding; !slot_names_.empty() && base.is_address && base.value.is_inst();) {
      if (!bind_to_operand(function_, base)) break;
      if (base.value.is_slot()) binding = base;
    }
    has_name = has_name || names_of(binding).count != 0;
  }
  if (!has_name) return false;

  location.first_binding = function_.bindings.size();
  for (u32 index = first; index < end; ++index) {
    const VariableValue binding = function_.bindings[index];
    const Names names = names_of(binding);
    if (names.count == 0) {
      if (binding.value) function_.bindings.push_back(binding);
    } else if (binding.value.is_inst()) {
      append(binding, names.first);
    } else {
      const std::span<const Name> pieces(&names_[names.first], names.count);
      const Name* piece = pieces.data();
      if (binding.addend != 0)
        piece = std::to_address(std::ranges::lower_bound(pieces, u32(binding.addend), {}, &Name::offset));
      for (u32 count = 0; count < kMaxPieces && piece != pieces.data() + pieces.size(); ++count, ++piece) {
        const u32 offset = piece->offset - binding.addend;
        if (offset + piece->size > binding.whole_size) break;
        append({binding.variable, {}, 0, static_cast<u8>(offset), static_cast<u8>(piece->size), binding.whole_size},
               piece - names_.data());
      }
    }
  }
  location.binding_count = function_.bindings.size() - location.first_binding;
  latest_ = {epoch_, first, location.first_binding, static_cast<u16>(end - first), location.binding_count};
  return true;
}

void BindingUpdater::append(VariableValue binding, u32 name) {
  Name& known = names_[name];
  known.is_bound = true;
  const bool is_defined_here = known.last_definition != kNone && definitions_[known.last_definition].block == block_;
  binding.value = is_defined_here ? definitions_[known.last_definition].value : Value();
  if (!is_defined_here) {
    questions_.push_back({block_, function_.bindings.size(), known.last_question});
    known.last_question = questions_.size() - 1;
  }
  function_.bindings.push_back(binding);
}

void BindingUpdater::resolve(u32 name, SsaBuilder& builder) {
  if (name >= names_.size()) return;
  for (u32 at = std::exchange(names_[name].last_question, kNone); at != kNone; at = questions_[at].previous)
    function_.bindings[questions_[at].binding].value = builder.existing_value_at_start(questions_[at].block);
}

void BindingUpdater::finish() {
  if (questions_.empty()) return;
  SsaBuilder builder(body_);
  for (u32 name = 0; name < names_.size(); ++name) {
    if (names_[name].last_question == kNone) continue;
    builder.begin(Type::Void);
    for (u32 at = names_[name].last_definition; at != kNone; at = definitions_[at].previous)
      builder.define(definitions_[at].block, definitions_[at].value);
    resolve(name, builder);
  }
}

void hide_slot(Function& function, SlotId slot, std::span<const InstId> insts) {
  const auto is_elsewhere = [&](u32, const VariableValue& binding) { return !lies_in(function, binding, slot); };
  LocationIndex before = 0, after = 0;
  for (const InstId id : insts) {
    if (std::exchange(before, function[id].location) != before) after = filtered(function, before, is_elsewhere);
    function[id].location = after;
  }
}

void hide_slot(Function& function, SlotId slot) {
  for (VariableValue& binding : function.bindings) {
    if (lies_in(function, binding, slot)) binding.value = {};
  }
}

void keep_shared_bindings(Function& function, BlockId block, BlockId twin) {
  if (function.bindings.empty()) return;
  InstId other = function[block].first;
  for (const InstId id : function.insts_of(twin)) {
    const LocationIndex location =
        filtered(function, function[id].location, [&](u32 call, const VariableValue& binding) {
          return has_binding(function, function[other].location, call, binding);
        });
    function[id].location = location;
    other = function[other].next;
  }
}

}  // namespace quern::opt
