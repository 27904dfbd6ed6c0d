#include "run/jit/object_uses.h"

#include <tsl/robin_map.h>

#include "opt/analysis/alias.h"

namespace quern::run::jit {
namespace {

using namespace ir;

void note_uses(const Function& function, Value::Kind kind, std::span<ObjectUse> uses) {
  for_each_inst(function, [&](const Inst& user) {
    u32 number = 0;
    function.for_each_operand(user, [&](Value object) {
      const u32 operand = number++;
      while (object.is_inst() && opt::is_derived_pointer(function[object.inst()]))
        object = function[object.inst()].args[0];
      if (object.kind() != kind) return;
      const opt::PointerUse use = opt::classify_use(user, operand);
      uses[object.index()].is_written |= use == opt::PointerUse::Write;
      uses[object.index()].escapes |= use == opt::PointerUse::Escape;
    });
  });
}

}  // namespace

FlatVector<ObjectUse> find_slot_uses(const Function& function) {
  FlatVector<ObjectUse> uses;
  uses.resize(function.slots.size());
  note_uses(function, Value::Kind::Slot, uses);
  return uses;
}

FlatVector<ObjectUse> find_variable_uses(const ModuleIndex& index, std::span<const u64> addresses) {
  FlatVector<ObjectUse> uses;
  uses.resize(index.entries.size());
  tsl::robin_map<u64, u32> first_at;
  for (u32 number = 0; number < uses.size(); ++number) {
    const Global& global = index.module[GlobalId(number)];
    const ModuleIndex::Entry& entry = index.entries[number];
    if (entry.body) note_uses(*entry.body, Value::Kind::Global, uses);
    if (global.kind != GlobalKind::Variable) continue;
    uses[number].escapes |= !global.is_local() || global.has(kAttrUsed | kAttrRetain) || !global.section.empty();
    if (global.alias_of) uses[global.alias_of.index].escapes = true;
    for (const DataReference& reference : entry.data ? entry.data->references : std::span<const DataReference>())
      uses[reference.target.index].escapes = true;
    if (entry.place == ModuleIndex::kNone) continue;
    // An asm label can give it a second name.
    const u32 first = first_at.try_emplace(addresses[entry.place], number).first->second;
    if (first != number) uses[first].escapes = uses[number].escapes = true;
  }
  return uses;
}

}  // namespace quern::run::jit
