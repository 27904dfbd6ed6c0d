#include "front/sema/cxx/overload_index.h"

#include "front/sema/templates/template_state.h"

namespace quern {

namespace {

constexpr u32 kFewOverloads = 64;

struct Entry {
  Binding* binding;
  Entry* older;
};

// Entries are kept in TemplateState::derived, by the index and their parameters.
struct Index {
  const Binding* newest = nullptr;
};

// Null for what must be compared with everything.
TemplateArgs parameters_of(Sema& s, QualType type) {
  return type && type->is_function() && !type->is_dependent() ? s.types.pack(type->as<FunctionType>().params) : nullptr;
}

const Index& update_index(Sema& s, const Context& context, const Name* name) {
  PairTable& table = template_state(s).derived;
  Index* index = table.find<Index>(name, &context);
  if (!index) table.set(name, &context, index = s.arena.make<Index>());
  SmallVector<Binding*> added;
  for (Binding* binding = member_bindings(context, name); binding != index->newest; binding = binding->next)
    added.push_back(binding);
  while (!added.empty()) {
    Binding* const binding = added.pop_back();
    const Function* function = binding->decl->try_as<Function>();
    const TemplateArgs key = function ? parameters_of(s, function->type) : nullptr;
    table.set(index, key, s.arena.make<Entry>(binding, table.find<Entry>(index, key)));
    index->newest = binding;
  }
  return *index;
}

}  // namespace

void find_rivals(Sema& s, const Context& context, const Name* name, QualType declared,
                 SmallVector<Binding*, 8>& found) {
  const u32 start = found.size();
  TemplateArgs key = nullptr;
  for (Binding& binding : ScopeBindings(context, name)) {
    if (found.size() - start == kFewOverloads && (key = parameters_of(s, declared))) break;
    found.push_back(&binding);
  }
  if (!key) return;
  found.truncate(start);
  const Index& index = update_index(s, context, name);
  for (const TemplateArgs wanted : {key, TemplateArgs()}) {
    for (const Entry* entry = template_state(s).derived.find<Entry>(&index, wanted); entry; entry = entry->older)
      found.push_back(entry->binding);
  }
}

}  // namespace quern
