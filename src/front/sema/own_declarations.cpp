#include "front/sema/own_declarations.h"

#include "ast/constant.h"
#include "front/sema/sema.h"

namespace quern {
namespace {

void add_own(const Sema& s, FlatVector<Decl*>& found, Decl* decl) {
  if (decl && decl->loc && !s.sources.is_system_header(decl->loc)) found.push_back(decl);
}

void add_own(const Sema& s, FlatVector<Decl*>& found, const Binding* binding) {
  for (; binding; binding = binding->next) {
    if (!binding->is_using) add_own(s, found, binding->decl);
  }
}

void add_own(const Sema& s, FlatVector<Decl*>& found, const MemberTable& table) {
  for (const MemberTable::Slot& slot : table.all_slots()) add_own(s, found, slot.bindings);
}

bool is_folded(const Variable& variable) {
  return variable.is_used && !variable.is_emitted && variable.value && variable.value->relocations.empty() &&
         (variable.type->is_real() || variable.type->is_enum()) && variable.type->size <= sizeof(u64);
}

}  // namespace

FlatVector<Decl*> own_namespace_members(Sema& s) {
  FlatVector<Decl*> found;
  for (const Name* name : s.names.all()) add_own(s, found, name->global);
  add_own(s, found, s.global->unnamed);
  for (u32 index = 0; index < found.size(); ++index) {
    if (const auto* space = found[index]->try_as<Namespace>()) {
      add_own(s, found, space->members);
      add_own(s, found, space->unnamed);
    }
  }
  return found;
}

std::span<const Decl* const> own_folded_constants(Sema& s) {
  FlatVector<Decl*> pending = own_namespace_members(s);
  FlatVector<const Decl*> found;
  while (!pending.empty()) {
    const Decl& decl = *pending.pop_back();
    if (decl.is_templated || decl.is_invalid) continue;
    if (decl.is<Enumerator>() && decl.is_used) found.push_back(decl.parent);
    if (decl.is<Variable>() && is_folded(decl.as<Variable>())) found.push_back(&decl);
    if (!decl.is<Tag>()) continue;
    const u32 first = pending.size();
    add_own(s, pending, decl.as<Tag>().members);
    // A class lists its own name too.
    const auto is_foreign = [&](const Decl* member) { return member->is<Tag>() && member->parent != &decl; };
    pending.truncate(std::remove_if(pending.begin() + first, pending.end(), is_foreign) - pending.begin());
  }
  std::ranges::sort(found, {}, [](const Decl* decl) { return decl->loc.raw; });
  found.truncate(std::unique(found.begin(), found.end()) - found.begin());
  return s.arena.copy(found);
}

}  // namespace quern
