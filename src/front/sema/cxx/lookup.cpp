// Lookup in scopes, namespaces and classes.
#include "front/sema/cxx/lookup.h"

#include "ast/shared_bases.h"
#include "base/pointer_set.h"
#include "diag/cxx_diags.h"
#include "front/sema/classes/classes.h"
#include "front/sema/cxx/declarations.h"
#include "front/sema/cxx/expressions.h"
#include "front/sema/cxx/state.h"
#include "front/sema/suggestions.h"
#include "front/sema/templates/constraints.h"
#include "front/sema/templates/templates.h"

namespace quern {

namespace {

bool names_type_or_template(const Decl& decl) {
  switch (decl.kind) {
  case DeclKind::Record:
  case DeclKind::Enum:
  case DeclKind::Typedef: return true;
  case DeclKind::TemplateParam: return decl.as<TemplateParam>().parameter_kind != ParameterKind::Value;
  case DeclKind::Template:
    return decl.as<Template>().pattern->is<Record>() || decl.as<Template>().pattern->is<Typedef>();
  case DeclKind::Using: return decl.as<Using>().is_typename;
  default: return false;
  }
}

bool is_wanted(const Decl& decl, LookupKind kind) {
  const bool is_namespace = decl.is<Namespace>() || decl.is<NamespaceAlias>();
  switch (kind) {
  case LookupKind::Ordinary:
  case LookupKind::Operator: return true;
  case LookupKind::Tag: return names_type_or_template(decl);
  case LookupKind::Qualifier: return is_namespace || names_type_or_template(decl);
  case LookupKind::Namespace: return is_namespace;
  }
  return false;
}

// Two declarations that lookup may take for one.
bool are_same_entity(Sema& s, Decl* a, Decl* b) {
  const auto target = [](Decl* decl) -> Decl* {
    return decl->is<NamespaceAlias>() ? decl->as<NamespaceAlias>().target : decl;
  };
  if (target(a) == target(b)) return true;
  const QualType type = type_of_decl(s, *a);
  return type && type == type_of_decl(s, *b);
}

// Adds what one scope has for the name.
void collect(Sema& s, const Binding* first, LookupKind kind, u32 horizon, Lookup& result) {
  const u32 start = result.found.size();
  const Binding* tag = nullptr;
  bool has_other = false;
  const auto add = [&](const Binding& binding) {
    Decl* decl = binding.decl;
    const bool is_function = function_of(decl) || decl->is<Using>();
    const u32 compared = is_function && !binding.is_using ? start : result.found.size();
    for (u32 i = 0; i < compared; ++i) {
      if (is_function ? result.found[i].decl == decl : are_same_entity(s, result.found[i].decl, decl)) return;
    }
    if (!result.empty() && !(is_function && (result.has_functions() || result.found[0].decl->is<Using>()))) {
      result.is_ambiguous = true;
    }
    result.found.push_back({decl, binding.access});
  };
  for (const Binding* binding = first; binding && binding->scope == first->scope; binding = binding->next) {
    if (binding->is_hidden || binding->sequence >= horizon || !is_wanted(*binding->decl, kind)) continue;
    if (binding->is_tag()) {
      if (!tag) tag = binding;
    } else {
      has_other = true;
      add(*binding);
    }
  }
  // Anything else of the same name hides a class or enumeration.
  if (tag && !has_other) add(*tag);
}

bool encloses(const Context& outer, const Context* inner) {
  while (inner && inner != &outer) inner = inner->parent;
  return inner != nullptr;
}

// The namespaces that using-directives make visible during one unqualified lookup.
class Nominations {
 public:
  explicit Nominations(u32 horizon) : horizon_(horizon) {}

  void add(const UsingDirective* directive) {
    for (; directive; directive = directive->next) {
      if (directive->sequence >= horizon_ || !seen_.add(directive->target)) continue;
      waiting_.push_back(directive->target);
      add(directive->target->directives);
    }
  }

  // A nominated namespace's names count as declared in the first namespace on the way out that contains it.
  template <class Visit>
  void take_inside(const Namespace& space, Visit visit) {
    u32 kept = 0;
    for (Namespace* nominated : waiting_) {
      if (nominated->parent == &space || encloses(space, nominated)) {
        visit(*nominated);
      } else {
        waiting_[kept++] = nominated;
      }
    }
    waiting_.truncate(kept);
  }

 private:
  u32 horizon_;
  PointerSet seen_;
  SmallVector<Namespace*, 16> waiting_;
};

std::span<Name* const> allocator_names(const Sema& s) {
  return std::span(s.cxx_state->operator_names).subspan(static_cast<u8>(Operator::New));
}

bool is_allocator_name(const Sema& s, const Name* name) {
  const std::span<Name* const> names = allocator_names(s);
  return contains(names, name);
}

void declare_allocators_for(Sema& s, const Name* name) {
  CxxState& state = *s.cxx_state;
  if (state.has_declared_allocators || !is_allocator_name(s, name)) return;
  declare_global_allocators(s);
  state.has_declared_allocators = true;
  // They count as declared before anything else.
  for (const Name* allocator : allocator_names(s)) {
    for (Binding& binding : ScopeBindings(*s.global, allocator)) binding.sequence = 0;
  }
}

// A namespace and the inline ones inside it.
void collect_with_inline(Sema& s, const Namespace& space, Name* name, LookupKind kind, Lookup& result) {
  if (const Binding* first = member_bindings(space, name)) collect(s, first, kind, s.horizon, result);
  for (const UsingDirective* directive = space.directives; directive; directive = directive->next) {
    if (directive->target->is_inline && directive->target->parent == &space)
      collect_with_inline(s, *directive->target, name, kind, result);
  }
}

// [namespace.qual]
void lookup_in_namespace(Sema& s, const Namespace& space, Name* name, LookupKind kind, PointerSet& seen,
                         Lookup& result) {
  const u32 before = result.found.size();
  collect_with_inline(s, space, name, kind, result);
  if (result.found.size() != before) return;
  for (const UsingDirective* directive = space.directives; directive; directive = directive->next) {
    if (directive->sequence >= s.horizon || !seen.add(directive->target)) continue;
    lookup_in_namespace(s, *directive->target, name, kind, seen, result);
  }
}

bool has_virtual_base(const Record& record, const Record* base) {
  return std::any_of(record.virtual_bases.begin(), record.virtual_bases.end(),
                     [&](const Base& entry) { return &entry.record() == base; });
}

// [class.member.lookup]. Whether a member is in several subobjects is checked when the object is converted.
class ClassSearch {
 public:
  ClassSearch(Sema& s, Name* name, LookupKind kind, Lookup& result)
      : s_(s), name_(name), kind_(kind), result_(result) {}

  void search(Record& record, bool skips_dependent_bases) {
    if (const Binding* first = class_bindings(s_, record, name_)) {
      collect(s_, first, kind_, ~u32{0}, result_);
      if (!result_.empty()) {
        result_.found_in = &record;
        return;
      }
    }
    if (name_ != s_.cxx_state->constructor_name && name_ != s_.cxx_state->destructor_name)
      search_bases(record, skips_dependent_bases, nullptr);
  }

  void search_bases(Record& record, bool skips_dependent_bases, const Record* virtual_root) {
    for (const Base& base : record.bases) {
      if (base.type->is_dependent()) result_.has_dependent_base = true;
      if (!base.type->is_record() || base.type->is_dependent() || (skips_dependent_bases && base.was_dependent))
        continue;
      if (!shared_.is_new(base)) continue;
      Record& next = base.record();
      const Record* root = base.is_virtual ? &next : virtual_root;
      Lookup here;
      if (const Binding* first = class_bindings(s_, next, name_)) collect(s_, first, kind_, ~u32{0}, here);
      if (here.empty()) {
        search_bases(next, false, root);
      } else {
        merge(next, root, here);
      }
    }
  }

 private:
  // The injected names of several instances of one template may stand for that template.
  bool are_alike(Decl* a, Decl* b) const {
    if (a == b || are_same_entity(s_, a, b)) return true;
    return a->is<Record>() && b->is<Record>() && template_of_decl(s_, *a) &&
           template_of_decl(s_, *a) == template_of_decl(s_, *b);
  }

  void merge(Record& owner, const Record* virtual_root, Lookup& here) {
    if (!result_.empty()) {
      if (&owner == result_.found_in || (virtual_root && has_virtual_base(*result_.found_in, virtual_root))) return;
      const bool dominates = found_root_ && has_virtual_base(owner, found_root_);
      if (!dominates) {
        if (here.found.size() == result_.found.size() && are_alike(here.found[0].decl, result_.found[0].decl)) return;
        result_.is_ambiguous = true;
        result_.found.append(here.found);
        return;
      }
    }
    result_.found = std::move(here.found);
    result_.is_ambiguous = here.is_ambiguous;
    result_.found_in = &owner;
    found_root_ = virtual_root;
  }

  Sema& s_;
  Name* name_;
  LookupKind kind_;
  Lookup& result_;
  const Record* found_root_ = nullptr;  // the virtual base that the result lies in
  SharedBases shared_;
};

// A static member's initializer is parsed again for each instance, and must not see the members that follow it.
bool is_declared_later(const Sema& s, const Record& record, const Name* name) {
  const Decl* pattern = record.instance && record.instance->kind != InstanceKind::ExplicitSpecialization
                            ? record.instance->pattern
                            : nullptr;
  const Binding* first =
      pattern && pattern->is<Record>() ? find_in_table(pattern->as<Record>().members, name) : nullptr;
  while (first && first->next) first = first->next;
  return first && first->sequence >= s.horizon;
}

// [namespace.udecl]p15: a class's own function hides one with the same parameters that it took from a base.
void drop_hidden_inherited(Sema& s, Lookup& result) {
  const auto is_own = [&](const Found& found) { return found.decl->parent == result.found_in; };
  const auto is_hidden = [&](const Found& inherited) {
    return !is_own(inherited) && std::any_of(result.found.begin(), result.found.end(), [&](const Found& own) {
      return is_own(own) && have_same_parameters(s, *own.decl, *inherited.decl) &&
             have_same_constraints(s, constraints_of(*own.decl), constraints_of(*inherited.decl));
    });
  };
  for (u32 i = result.found.size(); i-- > 0;) {
    if (is_hidden(result.found[i])) result.found.erase(i);
  }
}

void finish(Sema& s, Lookup& result) {
  if (result.empty()) return;
  if (result.found_in && result.found.size() > 1 && !result.is_ambiguous) drop_hidden_inherited(s, result);
  result.blocks_adl |= result.found_in || !result.has_functions();
  // Candidates read best in the order of declaration.
  std::reverse(result.found.begin(), result.found.end());
}

}  // namespace

Binding* class_bindings(Sema& s, Record& record, Name* name) {
  if (record.info && !record.is_templated) {
    if (record.info->lazy_members) instantiate_members_named(s, record, name);
    const CxxState& state = *s.cxx_state;
    if (name == state.constructor_name || name == state.destructor_name || name == operator_name(s, Operator::Assign)) {
      declare_implicit_members(s, record, name);
    }
  }
  return find_in_table(record.members, name);
}

void lookup_unqualified(Sema& s, Name* name, Lookup& result, LookupKind kind) {
  declare_allocators_for(s, name);
  Nominations nominations(s.horizon);
  const auto next = [&](const Scope& scope) {
    constexpr u32 kFewBlocks = 8;
    return scope.blocks_between > kFewBlocks ? next_scope_for(scope, name) : scope.parent;
  };
  for (const Scope* scope = s.scope; scope && result.empty(); scope = result.empty() ? next(*scope) : nullptr) {
    if (scope->is_local()) {
      if (scope->directives) nominations.add(scope->directives);
      if (!name->local) continue;
      for (const Binding& first : ScopeBindings(*scope, name)) {
        collect(s, &first, kind, ~u32{0}, result);
        result.is_local = !result.empty();
        result.blocks_adl = result.is_local && !first.is_using;
        break;
      }
    } else if (scope->kind == ScopeKind::Namespace) {
      const Namespace& space = scope->context->as<Namespace>();
      const auto search = [&](const Namespace& searched) {
        if (const Binding* first = member_bindings(searched, name)) collect(s, first, kind, s.horizon, result);
      };
      search(space);
      nominations.add(space.directives);
      nominations.take_inside(space, search);
    } else if (scope->kind == ScopeKind::Enum) {
      // An unscoped enumeration's names are members of its class too, and in a template must be found as such.
      if (!scope->context->as<Enum>().is_scoped && scope->context->parent->is<Record>()) continue;
      if (const Binding* first = member_bindings(*scope->context, name)) collect(s, first, kind, ~u32{0}, result);
    } else if (kind != LookupKind::Operator && kind != LookupKind::Namespace) {
      Record& record = scope->context->as<Record>();
      ClassSearch search(s, name, kind, result);
      is_declared_later(s, record, name) ? search.search_bases(record, true, nullptr) : search.search(record, true);
      if (!result.empty()) result.naming_class = &record;
    }
  }
  finish(s, result);
}

void lookup_qualified(Sema& s, Context& context, Name* name, Lookup& result, LookupKind kind) {
  if (Record* record = context.try_as<Record>()) {
    result.naming_class = record;
    ClassSearch(s, name, kind, result).search(*record, false);
  } else if (const Namespace* space = context.try_as<Namespace>()) {
    declare_allocators_for(s, name);
    // A new-expression in an instance finds the allocation functions that exist by then.
    const ScopedValue horizon(s.horizon, space == s.global && is_allocator_name(s, name) ? ~u32{0} : s.horizon);
    PointerSet seen;
    lookup_in_namespace(s, *space, name, kind, seen, result);
  } else if (const Binding* first = member_bindings(context, name)) {
    collect(s, first, kind, ~u32{0}, result);
  }
  finish(s, result);
}

bool check_unambiguous(Sema& s, const Lookup& lookup, Name* name, SourceLoc loc) {
  if (!lookup.is_ambiguous) return true;
  if (s.report(loc, Diag::AmbiguousName, name)) {
    for (const Found& found : lookup.found) s.report(found.decl->loc, Diag::NoteCouldMean, found.decl);
  }
  return false;
}

void report_not_found(Sema& s, const QualifiedName& name) {
  const Qualifier& qualifier = name.qualifier;
  if (!qualifier || qualifier.context == s.global) {
    // The name may be that of a member or a base's member whose declaration was in error.
    for (const Context* context = s.context(); context && !s.trap; context = context->parent) {
      if (context->is<Record>() && context->is_invalid) return;
    }
    const Decl* in_std = s.trap ? nullptr : find_in_std(s, name.name->text());
    if (!s.report(name.loc, Diag::Undeclared, name.name)) return;
    in_std ? void(s.report(name.loc, Diag::NoteDidYouMean, in_std)) : suggest_name(s, name.name, name.loc);
  } else if (!qualifier.context || !qualifier.context->is_invalid || s.trap) {
    const bool was_shown = qualifier.type ? s.report(name.loc, Diag::NoSuchMember, qualifier.type, name.name)
                                          : s.report(name.loc, Diag::NoSuchMember, qualifier.context, name.name);
    if (was_shown && qualifier.context) suggest_member(s, *qualifier.context, name.name, name.loc);
  }
}

Decl* find_in_std(Sema& s, std::string_view name) {
  const ScopedValue everything(s.horizon, ~u32{0});
  Lookup space, member;
  lookup_qualified(s, *s.global, s.names.intern("std"), space, LookupKind::Namespace);
  if (!space.single() || !space.single()->is<Namespace>()) return nullptr;
  lookup_qualified(s, space.single()->as<Namespace>(), s.names.intern(name), member);
  return member.empty() ? nullptr : member.found[0].decl;
}

bool is_in_std(const Decl& decl) {
  const Context* parent = visible_parent(decl);
  return parent && parent->is<Namespace>() && parent->name && parent->name->text() == "std" && !parent->parent->parent;
}

Namespace& enclosing_namespace(Context& context) {
  Context* at = &context;
  while (!at->is<Namespace>()) at = at->parent;
  return at->as<Namespace>();
}

}  // namespace quern
