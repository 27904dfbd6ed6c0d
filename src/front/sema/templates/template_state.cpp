#include "front/sema/templates/template_state.h"

namespace quern {

void PairTable::set(const void* first, const void* second, void* value) {
  Slot& slot = slot_for(first, second);
  count_ += !slot.first;
  slot = {first, second, value};
  if (count_ * 3 < slots_.size() * 2) return;
  const FlatVector<Slot> old = std::move(slots_);
  slots_.assign(old.size() * 2, {});
  for (const Slot& kept : old) {
    if (kept.first) slot_for(kept.first, kept.second) = kept;
  }
}

TemplateState& make_template_state(Sema& s) { return *(s.cxx_state->templates = std::make_shared<TemplateState>()); }

Scope* shared_scope_of(Sema& s, Context& context) {
  PairTable& table = template_state(s).derived;
  Scope* scope = table.find<Scope>(&context, nullptr);
  if (!scope) table.set(&context, nullptr, scope = scope_of(s, context));
  return scope;
}

Levels extend_levels(Sema& s, Levels outer, TemplateArgs args) {
  const std::span<TemplateArgs> levels = s.arena.make_array<TemplateArgs>(outer.size() + 1);
  *std::copy(outer.begin(), outer.end(), levels.begin()) = args;
  return levels;
}

void flatten(std::span<const TemplateArg> args, ArgList& out) {
  for (const TemplateArg arg : args) {
    if (const auto* pack = arg->try_as<PackType>()) {
      out.append(pack->elements);
    } else {
      out.push_back(arg);
    }
  }
}

}  // namespace quern
