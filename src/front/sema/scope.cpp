#include "front/sema/scope.h"

#include "front/sema/sema.h"

namespace quern {

namespace {

MemberTable::Slot& probe(const MemberTable& table, const Name* name) {
  const u32 mask = table.capacity - 1;
  u32 index = name->hash & mask;
  while (table.slots[index].name && table.slots[index].name != name) index = (index + 1) & mask;
  return table.slots[index];
}

Binding*& add_to_table(Arena& arena, MemberTable& table, Name* name) {
  if ((table.count + 1) * 4 > table.capacity * 3) {
    const std::span<MemberTable::Slot> old = table.all_slots();
    table.capacity = std::max<u32>(4, table.capacity * (table.capacity < 256 ? 4 : 2));
    table.slots = arena.make_array<MemberTable::Slot>(table.capacity).data();
    for (const MemberTable::Slot& slot : old) {
      if (slot.name) probe(table, slot.name) = slot;
    }
  }
  MemberTable::Slot& slot = probe(table, name);
  table.count += !slot.name;
  slot.name = name;
  return slot.bindings;
}

}  // namespace

Scope& open_scope(Sema& s, ScopeKind kind, Context* context) {
  Scope& scope = *s.nodes.make<Scope>(s.scope, context ? context : s.scope->context);
  scope.kind = kind;
  const bool is_in_block = s.scope->kind == ScopeKind::Block && !s.scope->directives;
  scope.outside_blocks = is_in_block ? s.scope->outside_blocks : s.scope;
  scope.blocks_between = is_in_block ? s.scope->blocks_between + 1 : 0;
  if (s.function) scope.outer_region = s.function->region;
  s.scope = &scope;
  return scope;
}

void close_scope(Sema& s) {
  const Scope& scope = *s.scope;
  for (const Binding* binding = scope.newest; binding; binding = binding->previous_in_scope) {
    binding->decl->name->local = binding->next;
  }
  if (scope.kind == ScopeKind::Block && s.function) s.function->region = scope.outer_region;
  s.scope = scope.parent;
}

const Scope* next_scope_for(const Scope& scope, const Name* name) {
  for (const Binding* binding = name->local; binding; binding = binding->next) {
    const Scope& other = *binding->scope;
    if (other.outside_blocks == scope.outside_blocks && other.blocks_between < scope.blocks_between) return &other;
  }
  return scope.outside_blocks;
}

void reopen_scope(Sema& s, Scope& scope) {
  SmallVector<Binding*, 16> bindings;
  for (Binding* binding = scope.newest; binding; binding = binding->previous_in_scope) bindings.push_back(binding);
  while (!bindings.empty()) {
    Binding* binding = bindings.pop_back();
    binding->next = std::exchange(binding->decl->name->local, binding);
  }
  scope.parent = std::exchange(s.scope, &scope);
  scope.blocks_between = 0;
}

Binding& bind(Sema& s, Scope& scope, Decl& decl, Name* name) {
  if (!scope.is_local()) return bind_member(s, *scope.context, decl, name);
  QUERN_ASSERT(!name || name == decl.name);
  Binding& binding = *s.nodes.make<Binding>(&decl, nullptr, &scope, scope.newest, s.next_sequence++, decl.access);
  scope.newest = &binding;
  // A binding made in an outer scope goes behind those of the scopes inside it.
  Binding** link = &decl.name->local;
  for (const Scope* inner = s.scope; inner != &scope; inner = inner->parent) {
    while (*link && (*link)->scope == inner) link = &(*link)->next;
  }
  binding.next = std::exchange(*link, &binding);
  return binding;
}

Binding& bind_member(Sema& s, Context& context, Decl& decl, Name* name) {
  if (!name) name = decl.name;
  Binding*& head =
      &context == s.global ? name->global : add_to_table(s.arena, const_cast<MemberTable&>(members_of(context)), name);
  head = s.arena.make<Binding>(&decl, head, nullptr, nullptr, s.next_sequence++, decl.access);
  return *head;
}

Binding* find_in_table(const MemberTable& table, const Name* name) {
  return table.count ? probe(table, name).bindings : nullptr;
}

Binding* member_bindings(const Context& context, const Name* name) {
  return context.parent ? find_in_table(members_of(context), name) : name->global;
}

ScopeBindings::ScopeBindings(const Scope& scope, const Name* name) {
  if (!scope.is_local()) {
    at_ = member_bindings(*scope.context, name);
    return;
  }
  at_ = name->local;
  // Only bindings that are newer than the scope's newest can be in front of its own.
  const u32 newest = scope.newest ? scope.newest->sequence : ~u32{0};
  while (at_ && at_->scope != &scope && at_->sequence > newest) at_ = at_->next;
  if (at_ && at_->scope != &scope) at_ = nullptr;
}

Binding* find_in_scope(const Scope& scope, const Name* name, bool is_tag) {
  for (Binding& binding : ScopeBindings(scope, name)) {
    if (binding.is_tag() == is_tag) return &binding;
  }
  return nullptr;
}

}  // namespace quern
