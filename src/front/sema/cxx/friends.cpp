// Friend declarations ([class.friend], [temp.friend]).
#include "diag/cxx_diags.h"
#include "front/sema/attributes.h"
#include "front/sema/classes/classes.h"
#include "front/sema/cxx/declarations.h"
#include "front/sema/cxx/members.h"
#include "front/sema/templates/templates.h"

namespace quern {

namespace {

// `friend R qualifier::f(...)` or `friend R f<args>(...)`.
Decl* find_named_friend(Sema& s, const Friend& declaration) {
  Decl& declared = *declaration.decl;
  Function& function = *function_of(&declared);
  Context* context = declaration.qualifier_type ? qualifier_for(s, declaration.qualifier_type, function.loc).context
                                                : declaration.qualifier_context;
  if (declaration.qualifier_type && !context) return nullptr;
  Lookup lookup;
  const ScopedValue everything(s.horizon, ~u32{0});
  if (context) {
    lookup_qualified(s, *context, function.name, lookup);
  } else {
    const ScopedValue where_written(s.scope, declaration.scope);
    lookup_unqualified(s, function.name, lookup, LookupKind::Operator);
  }
  SmallVector<Decl*, 8> candidates;
  for (const Found& found : lookup.found) {
    if (!declaration.template_args && is_same_function(s, *found.decl, declared)) return found.decl;
    candidates.push_back(found.decl);
  }
  if (!declared.is<Template>()) return match_specialization(s, candidates, declaration.template_args, function);
  s.report(function.loc, Diag::NoMatchingDeclaration, function, function.type);
  return nullptr;
}

// Moves a definition that came with a friend declaration to the function's first declaration.
void take_definition(Sema& s, Function& function, Function& definition) {
  if (function.is_defined) {
    if (s.report(definition.loc, Diag::Redefinition, function)) s.report(function.loc, Diag::NotePreviousDefinition);
    return;
  }
  for (u32 i = 0; i < definition.params.size() && function.params.size() == definition.params.size(); ++i) {
    definition.params[i]->parent = &function;
    definition.params[i]->deferred = function.params[i]->deferred;
  }
  function.params = definition.params;
  function.is_defined = function.is_inline = true;
  function.is_deleted = definition.is_deleted;
  function.is_defaulted = definition.is_defaulted;
  function.info->friend_of = definition.info->friend_of;
  if (definition.instance) function.instance = definition.instance;
}

Decl* declare_in_namespace(Sema& s, Record& record, Decl& declared) {
  Namespace& space = enclosing_namespace(record);
  Function& function = *function_of(&declared);
  declared.parent = function.parent = &space;
  for (const Binding& binding : ScopeBindings(space, declared.name)) {
    if (!is_same_function(s, *binding.decl, declared)) continue;
    if (function.is_defined) take_definition(s, *function_of(binding.decl), function);
    if (function.is_defined && declared.is<Template>())
      binding.decl->as<Template>().instance = declared.as<Template>().instance;
    return binding.decl;
  }
  // What each instance of a class template defines for itself need not slow down lookup in the namespace.
  const bool is_own =
      function.is_defined && record.instance && declared.is<Function>() && s.sources.is_system_header(function.loc);
  if (!is_own) bind_member(s, space, declared).is_hidden = true;
  return &declared;
}

void record_friend(Sema& s, Record& record, Friend& declaration) {
  if (!record.is_templated) return add_friend(s, record, declaration);
  add_member(s, record, declaration);
}

}  // namespace

void add_friend(Sema& s, Record& record, Friend& declaration) {
  if (declaration.decl && function_of(declaration.decl)) {
    const bool names_existing =
        declaration.qualifier_type || declaration.qualifier_context || declaration.template_args;
    if (!names_existing) function_of(declaration.decl)->info->friend_of = &record;
    declaration.decl =
        names_existing ? find_named_friend(s, declaration) : declare_in_namespace(s, record, *declaration.decl);
    if (!declaration.decl) return;
  }
  declaration.next = std::exchange(record.info->friends, &declaration);
}

Function* declare_friend_function(Sema& s, const Declaration& d) {
  Record* record = d.scope.kind == ScopeKind::Class ? &d.scope.context->as<Record>() : nullptr;
  if (!record) return s.report(d.declarator.loc, Diag::FriendOutsideClass), nullptr;
  if ((d.is_qualified() || d.template_args()) && d.end != FunctionEnd::Nothing)
    return s.report(d.declarator.loc, Diag::FriendNotDefinable), nullptr;
  Function& function = make_declared_function(s, d);
  if (lacks_its_class(function, d)) return nullptr;
  function.access = Access::Public;
  function.has_this &= d.is_qualified();
  finish_new_function(s, function, d);
  apply_attributes(s, function, d.spec, d.declarator);
  function.info->friend_of = record;
  if (function.is_defaulted) define_as_defaulted(s, function, true);

  Friend& declaration = s.make_decl<Friend>(function.name, function.loc, record);
  declaration.decl = d.is_template() ? &declare_template(s, *d.head, function) : static_cast<Decl*>(&function);
  declaration.template_args = d.template_args();
  declaration.scope = &d.scope;
  if (d.is_qualified()) {
    const Qualifier& qualifier = d.declarator.id->qualifier;
    declaration.qualifier_type = qualifier.type;
    declaration.qualifier_context = qualifier.type ? nullptr : qualifier.context;
    // A member of every instance of a template: `template<class T> friend void A<T>::f();`
    if (d.head && qualifier.is_dependent() && !record->is_templated) {
      declaration.next = std::exchange(record->info->friends, &declaration);
      return nullptr;
    }
  }
  record_friend(s, *record, declaration);
  return declaration.decl ? function_of(declaration.decl) : nullptr;
}

void declare_friend_type(Sema& s, QualType type, Template* templ, SourceLoc loc) {
  const Scope& scope = declaration_scope(s);
  if (scope.kind != ScopeKind::Class) return void(s.report(loc, Diag::FriendOutsideClass));
  Friend& declaration = s.make_decl<Friend>(nullptr, loc, scope.context);
  declaration.type = type.unqualified();
  declaration.decl = templ;
  record_friend(s, scope.context->as<Record>(), declaration);
}

}  // namespace quern
