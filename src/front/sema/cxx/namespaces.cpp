// Namespaces, using-directives and using-declarations.
#include "diag/cxx_diags.h"
#include "front/sema/attributes.h"
#include "front/sema/classes/classes.h"
#include "front/sema/cxx/declarations.h"
#include "front/sema/cxx/members.h"
#include "front/sema/cxx/state.h"
#include "front/sema/templates/templates.h"

namespace quern {

namespace {

void add_directive(Sema& s, UsingDirective*& list, Namespace& target) {
  for (const UsingDirective* directive = list; directive; directive = directive->next) {
    if (directive->target == &target) return;
  }
  list = s.arena.make<UsingDirective>(&target, list, s.next_sequence++);
}

// A namespace may be reopened from outside the inline namespaces that hold it.
Decl* find_to_reopen(const Namespace& parent, const Name* name) {
  if (const Binding* binding = member_bindings(parent, name)) return binding->decl;
  for (const UsingDirective* directive = parent.directives; directive; directive = directive->next) {
    const Namespace& inner = *directive->target;
    Decl* found = inner.is_inline && inner.parent == &parent ? find_to_reopen(inner, name) : nullptr;
    if (found && found->is<Namespace>()) return found;
  }
  return nullptr;
}

bool is_bound(ScopeBindings bindings, const Decl& decl) {
  for (const Binding& binding : bindings) {
    Function* function = binding.decl->try_as<Function>();
    if ((function ? &entity_of(*function) : binding.decl) == &decl && !binding.is_hidden) return true;
  }
  return false;
}

void bind_used(Sema& s, Scope& scope, const QualifiedName& name) {
  Lookup lookup;
  lookup_qualified(s, *name.qualifier.context, name.name, lookup);
  if (lookup.empty()) return report_not_found(s, name);
  if (!check_unambiguous(s, lookup, name.name, name.loc)) return;
  // A class that a function, variable or enumerator hides comes along.
  Lookup tag;
  if (!type_of_decl(s, *lookup.found[0].decl))
    lookup_qualified(s, *name.qualifier.context, name.name, tag, LookupKind::Tag);
  lookup.found.append(tag.found);
  for (const Found& found : lookup.found) {
    Decl& decl = *found.decl;
    if (decl.is<Namespace>()) return void(s.report(name.loc, Diag::UsingNamesNamespace, decl));
    if (!is_bound(ScopeBindings(scope, name.name), decl)) bind(s, scope, decl).is_using = true;
  }
}

}  // namespace

bool names_constructors(Sema& s, QualType qualifier, const Name* name) {
  if (name == s.cxx_state->constructor_name) return true;
  const auto* specialization = qualifier->try_as<SpecializationType>();
  if (const auto* member = (specialization ? specialization->name : qualifier)->try_as<DependentNameType>())
    return member->name == name;
  const Template* templ = specialized_template(qualifier);
  return templ ? templ->name == name : qualifier->is_record() && qualifier.record()->name == name;
}

Namespace& declare_namespace(Sema& s, Name* name, bool is_inline, const Attributes& attributes, SourceLoc loc) {
  Namespace& parent = enclosing_namespace(*s.context());
  Decl* earlier = name ? find_to_reopen(parent, name) : parent.unnamed;
  if (earlier && !earlier->is<Namespace>()) report_redeclaration(s, *std::exchange(earlier, nullptr), loc);
  Namespace& space = earlier ? earlier->as<Namespace>() : s.make_decl<Namespace>(name, loc, &parent);
  if (!earlier) {
    s.check_context_depth(parent, loc);
    space.is_inline = is_inline;
    name ? void(bind_member(s, parent, space)) : void(parent.unnamed = &space);
    if (is_inline || !name) add_directive(s, parent.directives, space);
  }
  apply_attributes(s, space, attributes);
  if (attributes.has_bare_abi_tag && name) edit_values(s, space).abi_tags = s.arena.copy(std::array{name->text()});
  return space;
}

Namespace* find_namespace(Sema& s, const QualifiedName& name) {
  Lookup lookup;
  if (name.qualifier.is_error()) return nullptr;
  if (!name.qualifier) lookup_unqualified(s, name.name, lookup, LookupKind::Namespace);
  if (name.qualifier.context) lookup_qualified(s, *name.qualifier.context, name.name, lookup, LookupKind::Namespace);
  if (lookup.empty()) return s.report(name.loc, Diag::NotANamespace, name.name), nullptr;
  if (!check_unambiguous(s, lookup, name.name, name.loc)) return nullptr;
  Decl& found = *lookup.found[0].decl;
  return found.is<Namespace>() ? &found.as<Namespace>() : found.as<NamespaceAlias>().target;
}

void declare_namespace_alias(Sema& s, Name* name, Namespace& target, SourceLoc loc) {
  const Binding* earlier = find_in_scope(*s.scope, name, false);
  if (earlier && earlier->decl->is<NamespaceAlias>() && earlier->decl->as<NamespaceAlias>().target == &target) return;
  NamespaceAlias& alias = s.make_decl<NamespaceAlias>(name, loc, s.context());
  alias.target = &target;
  if (check_name_is_free(s, *s.scope, name, loc)) bind(s, *s.scope, alias);
}

void declare_using_directive(Sema& s, Namespace& target) {
  if (!s.scope->is_local()) return add_directive(s, enclosing_namespace(*s.context()).directives, target);
  // A body's horizon is older than what the body itself declares.
  s.scope->directives = s.nodes.make<UsingDirective>(&target, s.scope->directives, 0U, s.next_sequence++);
}

void add_using_to_class(Sema& s, Record& record, QualType type, Name* name, QualType conversion_type, Access access,
                        SourceLoc loc) {
  const Qualifier qualifier = qualifier_for(s, type, loc);
  if (qualifier.is_error()) return;
  Record* base = qualifier.type.record();
  const bool names_enumerator = type->is_enum() && s.language.year >= 2020;
  if (!names_enumerator && (!base || (!record.is_templated && !is_derived_from(s, record, *base))))
    return void(s.report(loc, Diag::NotABase, type, record.type));
  if (base && names_constructors(s, qualifier.type, name)) return inherit_constructors(s, record, *base, loc);
  Lookup lookup;
  lookup_qualified(s, *qualifier.context, name, lookup);
  if (lookup.empty()) return report_not_found(s, {.qualifier = qualifier, .name = name, .loc = loc});
  if (!check_unambiguous(s, lookup, name, loc)) return;
  for (const Found& found : lookup.found) {
    Decl& decl = *found.decl;
    if (conversion_type && decl.is<Function>() && decl.as<Function>().signature().result != conversion_type) continue;
    if (is_bound(ScopeBindings(record, name), decl)) continue;
    Binding& binding = bind_member(s, record, decl, name);
    binding.access = access;
    binding.is_using = true;
  }
}

void declare_using_enum(Sema& s, QualType type, Access access, SourceLoc loc) {
  if (!type->is_enum()) return void(s.report(loc, Diag::UsingEnumNeedsEnum, type));
  const Qualifier qualifier = qualifier_for(s, type, loc);
  for (const Enumerator* enumerator = type.enumeration()->first; enumerator; enumerator = enumerator->next)
    declare_using(s, {.qualifier = qualifier, .name = enumerator->name, .loc = loc}, false, false, access);
}

void declare_using(Sema& s, const QualifiedName& name, bool is_typename, bool is_expansion, Access access) {
  const Qualifier& qualifier = name.qualifier;
  if (qualifier.is_error()) return;
  if (!qualifier || name.args || name.kind == FunctionKind::Destructor)
    return void(s.report(name.loc, Diag::BadUsingDeclaration));
  Scope& scope = *s.scope;
  if (scope.kind != ScopeKind::Class) {
    if (qualifier.type && !qualifier.type->is_enum())
      return void(s.report(name.loc, Diag::UsingMemberOutsideClass, name.name));
    return bind_used(s, scope, name);
  }
  Record& record = scope.context->as<Record>();
  if (!qualifier.type) return void(s.report(name.loc, Diag::NotABase, qualifier.context, record.type));
  const bool inherits = name.kind == FunctionKind::Constructor || names_constructors(s, qualifier.type, name.name);
  Name* used = inherits ? s.cxx_state->constructor_name : name.name;
  if (!record.is_templated) return add_using_to_class(s, record, qualifier.type, used, name.type, access, name.loc);

  Using& pending = s.make_decl<Using>(used, name.loc, &record);
  pending.access = access;
  pending.qualifier = qualifier.type;
  pending.conversion_type = name.type;
  pending.is_expansion = is_expansion;
  pending.is_typename = is_typename;
  if (!qualifier.is_dependent() && qualifier.context && !inherits) {
    Lookup lookup;
    lookup_qualified(s, *qualifier.context, used, lookup);
    if (lookup.empty()) return report_not_found(s, name);
    pending.is_typename = static_cast<bool>(type_of_decl(s, *lookup.found[0].decl));
  }
  add_member(s, record, pending);
}

}  // namespace quern
