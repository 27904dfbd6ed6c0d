#include "front/sema/own_declarations.h"

#include "front/sema/sema.h"

namespace quern {

FlatVector<Decl*> own_namespace_members(Sema& s) {
  FlatVector<Decl*> found;
  const auto take = [&](Decl* decl) {
    if (decl && decl->loc && !s.sources.is_system_header(decl->loc)) found.push_back(decl);
  };
  const auto take_all = [&](const Binding* binding) {
    for (; binding; binding = binding->next) {
      if (!binding->is_using) take(binding->decl);
    }
  };
  for (const Name* name : s.names.all()) take_all(name->global);
  take(s.global->unnamed);
  for (u32 index = 0; index < found.size(); ++index) {
    const auto* space = found[index]->try_as<Namespace>();
    if (!space) continue;
    for (const MemberTable::Slot& slot : std::span(space->members.slots, space->members.capacity))
      take_all(slot.bindings);
    take(space->unnamed);
  }
  return found;
}

}  // namespace quern
