#include "run/jit/object_uses.h"

#include <tsl/robin_map.h>

#include "opt/analysis/alias.h"

namespace quern::run::jit {
namespace {

using namespace ir;

// Calls visit(index, user, operand) for each use of a pointer into a slot, or into a global.
template <class Visit>
void for_each_use(const Function& function, Value::Kind kind, const Visit& visit) {
  for_each_inst(function, [&](const Inst& user) {
    u32 number = 0;
    function.for_each_operand(user, [&](Value object) {
      while (object.is_inst() && opt::is_derived_pointer(function[object.inst()]))
        object = function[object.inst()].args[0];
      if (object.kind() == kind) visit(object.index(), user, number);
      ++number;
    });
  });
}

void note_use(ObjectUse& use, const Inst& user, u32 operand) {
  const opt::PointerUse kind = opt::classify_use(user, operand);
  use.is_written |= kind == opt::PointerUse::Write;
  use.escapes |= kind == opt::PointerUse::Escape;
}

}  // namespace

FlatVector<ObjectUse> find_slot_uses(const Module& module, const Function& function) {
  struct Spread {
    BlockId block;
    bool is_in_several = false;
    bool receives_result = false;
  };
  FlatVector<ObjectUse> uses;
  FlatVector<Spread> spreads;
  uses.resize(function.slots.size());
  spreads.resize(function.slots.size());
  for_each_use(function, Value::Kind::Slot, [&](u32 slot, const Inst& user, u32 operand) {
    Spread& spread = spreads[slot];
    spread.is_in_several |= spread.block && spread.block != user.block;
    spread.block = user.block;
    const Signature* signature = is_call(user.op) && operand > 0 ? &module[user.signature()] : nullptr;
    if (signature && operand == 1 && signature->has_result_pointer()) {
      spread.receives_result = true;
    } else if (!signature || signature->operands[operand - 1].place != AbiValue::Place::StackCopy) {
      note_use(uses[slot], user, operand);
    }
    // A constructor may keep the address of a result, but each run of one block makes a new result.
    uses[slot].escapes |= spread.receives_result && spread.is_in_several;
  });
  return uses;
}

FlatVector<ObjectUse> find_variable_uses(const ModuleIndex& index, std::span<const u64> addresses) {
  FlatVector<ObjectUse> uses;
  uses.resize(index.entries.size());
  tsl::robin_map<u64, u32> first_at;
  for (u32 number = 0; number < uses.size(); ++number) {
    const Global& global = index.module[GlobalId(number)];
    const ModuleIndex::Entry& entry = index.entries[number];
    if (entry.body) {
      for_each_use(*entry.body, Value::Kind::Global,
                   [&](u32 used, const Inst& user, u32 operand) { note_use(uses[used], user, operand); });
    }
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
