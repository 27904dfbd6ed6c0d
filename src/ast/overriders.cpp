// The final overrider of a function is declared in the one subobject, among those that contain the function's own and
// override it, that no other of them contains.
#include "ast/overriders.h"

#include "base/pointer_set.h"

namespace quern {
namespace {

bool has_non_virtual_part(Subobject outer, Subobject inner) {
  if (outer == inner) return true;
  return std::any_of(outer.record->bases.begin(), outer.record->bases.end(), [&](const Base& base) {
    const u64 offset = outer.offset + base.offset;
    return !base.is_virtual && offset <= inner.offset && has_non_virtual_part({&base.record(), offset}, inner);
  });
}

// Many paths may lead to one function, so each of those at which they fork is followed only once.
bool leads_to(const Function& function, const Function& base, PointerSet& forks) {
  if (&function == &base) return true;
  if (function.overridden.size() > 1 && !forks.add(&function)) return false;
  return std::any_of(function.overridden.begin(), function.overridden.end(),
                     [&](const Function* next) { return leads_to(*next, base, forks); });
}

Function* overrider_in(const Record& record, const Function& function) {
  for (Function* candidate : record.virtual_functions) {
    if (overrides(*candidate, function)) return candidate;
  }
  return nullptr;
}

}  // namespace

bool overrides(const Function& function, const Function& base) {
  PointerSet forks;
  return leads_to(function, base, forks);
}

u64 virtual_base_offset(const Record& complete, const Record& base) {
  for (const Base& candidate : complete.virtual_bases) {
    if (&candidate.record() == &base) return candidate.offset;
  }
  QUERN_UNREACHABLE("not a virtual base");
}

Overriders::Overriders(const Record& complete) : complete_(complete) {
  add({&complete, 0});
  for (const Base& base : complete.virtual_bases) add({&base.record(), base.offset});
}

void Overriders::add(Subobject subobject) {
  if (!subobject.record->is_dynamic) return;
  subobjects_.push_back(subobject);
  for (const Base& base : subobject.record->bases) {
    if (!base.is_virtual) add({&base.record(), subobject.offset + base.offset});
  }
}

bool Overriders::contains(Subobject outer, Subobject inner) const {
  return has_non_virtual_part(outer, inner) ||
         std::any_of(outer.record->virtual_bases.begin(), outer.record->virtual_bases.end(), [&](const Base& base) {
           return has_non_virtual_part({&base.record(), virtual_base_offset(complete_, base.record())}, inner);
         });
}

Overrider Overriders::find(Subobject subobject, const Function& function) const {
  while (subobject.record != function.owner()) {
    const Record& derived = *subobject.record;
    subobject.record = derived.primary_base;
    if (derived.primary_base_is_virtual) subobject.offset = virtual_base_offset(complete_, *derived.primary_base);
  }
  SmallVector<Overrider, 4> candidates;
  for (const Subobject& outer : subobjects_) {
    Function* overrider = overrider_in(*outer.record, function);
    if (overrider && contains(outer, subobject)) candidates.push_back({overrider, outer});
  }
  Overrider result;
  for (const Overrider& candidate : candidates) {
    const bool is_hidden = std::any_of(candidates.begin(), candidates.end(), [&](const Overrider& other) {
      return &other != &candidate && contains(other.subobject, candidate.subobject);
    });
    if (is_hidden) continue;
    if (result.function) {
      result.rival = candidate.function;
    } else {
      result = candidate;
    }
  }
  return result;
}

Function* Overriders::first_pure() const {
  for (const Subobject& subobject : subobjects_) {
    for (Function* function : subobject.record->virtual_functions) {
      if (function->is_pure && find(subobject, *function).function == function) return function;
    }
  }
  return nullptr;
}

Overrider Overriders::first_ambiguous() const {
  if (complete_.virtual_bases.empty()) return {};
  for (const Subobject& subobject : subobjects_) {
    for (const Function* function : subobject.record->virtual_functions) {
      if (const Overrider found = find(subobject, *function); found.rival) return found;
    }
  }
  return {};
}

}  // namespace quern
