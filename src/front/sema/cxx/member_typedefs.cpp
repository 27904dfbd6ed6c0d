// Which member typedefs a debugger is told of. Each leads to more types, so a class of a system header gives only those
// that libstdc++'s pretty-printers and xmethods look up by name.
#include "front/sema/cxx/lookup.h"
#include "front/sema/definitions.h"

namespace quern {

std::span<const Typedef* const> Definitions::member_typedefs(Record& record) {
  constexpr std::string_view kLookedUp[] = {"value_type", "pointer", "_Node"};
  SmallVector<const Typedef*, 8> found;
  const auto take = [&](const Binding* binding) {
    for (; binding; binding = binding->next) {
      if (binding->decl->is<Typedef>() && !binding->is_using) found.push_back(&binding->decl->as<Typedef>());
    }
  };
  if (s_.sources.is_system_header(record.loc)) {
    for (const std::string_view name : kLookedUp) take(class_bindings(s_, record, s_.names.intern(name)));
  } else {
    for (const MemberTable::Slot& slot : record.members.all_slots()) take(slot.bindings);
    std::ranges::sort(found, [&](const Typedef* a, const Typedef* b) {
      return a->loc == b->loc ? a->name->id < b->name->id : a->loc.raw < b->loc.raw;
    });
  }
  return s_.arena.copy(found);
}

}  // namespace quern
