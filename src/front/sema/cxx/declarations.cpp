// C++ declarations of typedefs, fields and variables, and what all declarations share.
#include "front/sema/cxx/declarations.h"

#include "diag/cxx_diags.h"
#include "front/sema/attributes.h"
#include "front/sema/classes/classes.h"
#include "front/sema/cxx/overload_index.h"
#include "front/sema/cxx/statements.h"
#include "front/sema/expressions.h"
#include "front/sema/templates/templates.h"
#include "front/sema/types.h"

namespace quern {

namespace {

void collect_earlier(Sema& s, Context& context, Name* name, QualType declared, bool looks_inline,
                     SmallVector<Binding*, 8>& found) {
  if (Record* record = context.try_as<Record>(); record && record->is_complete) class_bindings(s, *record, name);
  find_rivals(s, context, name, declared, found);
  if (!looks_inline || !context.is<Namespace>()) return;
  for (const UsingDirective* directive = context.as<Namespace>().directives; directive; directive = directive->next) {
    if (directive->target->is_inline && directive->target->parent == &context)
      collect_earlier(s, *directive->target, name, declared, true, found);
  }
}

bool has_c_linkage(const Decl& decl) {
  if (const auto* function = decl.try_as<Function>()) return function->has_c_linkage;
  return decl.is<Variable>() && decl.as<Variable>().has_c_linkage;
}

// [temp.local]p6, [basic.scope.block]
const Decl* find_unshadowable(const Scope& scope, const Name* name) {
  if (!name->local) return nullptr;
  bool is_shared = scope.shares_names_with_parent;
  for (const Scope* outer = scope.parent; outer;
       outer = !is_shared && outer->blocks_between ? outer->outside_blocks : outer->parent) {
    const Binding* binding =
        is_shared || outer->kind == ScopeKind::TemplateParams ? find_in_scope(*outer, name, false) : nullptr;
    // The text of an instance was checked when its template was defined.
    const bool is_bound = binding && binding->decl->is<TemplateParam>() && !binding->decl->is_templated;
    if (binding && !is_bound) return binding->decl;
    is_shared &= outer->shares_names_with_parent;
  }
  return nullptr;
}

void check_not_function_specifiers(Sema& s, const Declaration& d) {
  if (d.spec.is_virtual || d.spec.is_explicit || d.spec.is_friend || d.end != FunctionEnd::Nothing) {
    s.report(d.declarator.loc, Diag::OnlyForFunctions,
             d.spec.is_virtual    ? "virtual"
             : d.spec.is_explicit ? "explicit"
                                  : "friend");
  }
}

// So that messages can say std::string.
void prefer_name(const Typedef& decl) {
  Record* record = decl.type.qualifiers() ? nullptr : decl.type.record();
  if (!record || !record->instance || !record->instance->primary || record->preferred_name ||
      decl.name->text().starts_with('_'))
    return;
  if (decl.parent == record->parent || (decl.parent->is<Namespace>() && is_in_std(decl) && is_in_std(*record)))
    record->preferred_name = &decl;
}

Decl* declare_typedef(Sema& s, const Declaration& d) {
  const Declarator& declarator = d.declarator;
  if (declarator.id || d.spec.is_inline || d.spec.is_constexpr)
    return s.report(declarator.loc, Diag::BadTypedef), nullptr;
  if (d.type->traits & kHasAuto) return s.report(declarator.loc, Diag::AutoNotAllowed), nullptr;
  if (const Decl* outer = find_unshadowable(d.scope, declarator.name))
    return report_redeclaration(s, *outer, declarator.loc), nullptr;
  for (const Binding& binding : ScopeBindings(d.scope, declarator.name)) {
    if (binding.is_hidden) continue;
    if (const auto* alias = binding.decl->try_as<Template>(); alias && d.is_template() && !d.is_in_class()) {
      if (alias->pattern->is<Typedef>() && are_equivalent(s, alias->pattern->as<Typedef>().type, d.type))
        return alias->pattern;
    }
    const QualType earlier = d.head ? QualType() : type_of_decl(s, *binding.decl);
    const bool repeats_it =
        earlier && (earlier == d.type || earlier->is_dependent()) && (!d.is_in_class() || binding.is_tag());
    if (!repeats_it && !(d.type->traits & kHasError))
      return report_redeclaration(s, *binding.decl, declarator.loc), nullptr;
    if (binding.is_tag()) return binding.decl;
  }
  Typedef& decl = make_typedef(s, d.spec, declarator, d.type);
  decl.parent = &d.context;
  decl.access = d.access;
  if (!d.head && d.scope.kind == ScopeKind::Namespace) prefer_name(decl);
  add_to_scope(s, d.scope, d.is_template() ? declare_template(s, *d.head, decl) : static_cast<Decl&>(decl));
  return &decl;
}

Decl* declare_field(Sema& s, const Declaration& d) {
  const Declarator& declarator = d.declarator;
  if (d.head || declarator.id) return s.report(declarator.loc, Diag::BadMemberDeclaration), nullptr;
  if (d.spec.is_constexpr || d.spec.is_inline || d.spec.is_thread_local ||
      (d.spec.storage != StorageClass::None && d.spec.storage != StorageClass::Mutable)) {
    s.report(declarator.loc, Diag::BadMemberDeclaration);
  }
  Field& field = s.make_decl<Field>(declarator.name, declarator.loc, &d.context);
  field.type = d.type->traits & kHasAuto ? s.type_error(declarator.loc, Diag::AutoNotAllowed) : d.type;
  field.access = d.access;
  field.is_mutable = d.spec.storage == StorageClass::Mutable;
  if (field.is_mutable && (d.type.is_const() || d.type->is_reference()))
    s.report(declarator.loc, Diag::BadMutable, d.type);
  apply_attributes(s, field, d.spec, declarator);
  if (d.bit_width) set_bit_width(s, field, d.bit_width);
  if (field.name && !check_name_is_free(s, d.scope, field.name, field.loc)) return nullptr;
  add_member(s, d.context.as<Record>(), field);
  return &field;
}

Variable& new_variable(Sema& s, const Declaration& d, Context& parent) {
  const bool is_automatic =
      d.scope.is_local() && d.spec.storage != StorageClass::Static && d.spec.storage != StorageClass::Extern;
  const Storage storage = d.spec.is_thread_local ? Storage::Thread
                          : is_automatic         ? Storage::Automatic
                                                 : Storage::Static;
  const QualType type = d.spec.is_constexpr && !d.type->is_reference() ? d.type.with(kConst) : d.type;
  Variable& variable = make_variable(s, d.spec, d.declarator, type, storage, &parent);
  variable.access = d.access;
  variable.is_constinit = d.spec.is_constinit && !variable.is_automatic();
  variable.is_inline = d.spec.is_inline || (d.spec.is_constexpr && d.is_in_class() && s.language.year >= 2017);
  if (parent.is<Function>()) return variable;
  const bool is_in_namespace = parent.is<Namespace>();
  const bool is_file_constant =
      type.qualifiers() == kConst && d.spec.storage != StorageClass::Extern && !variable.is_inline && !d.head;
  variable.has_c_linkage = s.has_c_linkage && is_in_namespace;
  const bool is_internal = is_in_namespace && (d.spec.storage == StorageClass::Static || is_file_constant);
  variable.linkage = is_internal || (is_in_unnamed_namespace(parent) && !variable.has_c_linkage) ? Linkage::Internal
                                                                                                 : Linkage::External;
  return variable;
}

// Adds a later declaration of a variable to the first.
Variable* merge_variable(Sema& s, Variable& variable, const Declaration& d, bool is_definition) {
  const SourceLoc loc = d.declarator.loc;
  const QualType type = d.spec.is_constexpr && !d.type->is_reference() ? d.type.with(kConst) : d.type;
  const bool is_unsettled = (type->traits | variable.type->traits) & (kDependent | kHasAuto);
  if (!is_unsettled && !are_compatible(s, variable.type, type)) {
    if (s.report(loc, Diag::ConflictingTypes, variable, type, variable.type))
      s.report(variable.loc, Diag::NoteDeclaredHere, variable);
    return nullptr;
  }
  // From C++17 a constexpr member is defined in its class, and may be declared again outside.
  if (variable.is_constexpr && variable.is_inline && variable.parent->is<Record>() && !d.has_initializer)
    return nullptr;
  const bool has_initializer = variable.initializer || variable.value || variable.deferred;
  const DiagInfo* problem = nullptr;
  if ((is_definition && variable.is_defined) || (d.has_initializer && has_initializer)) problem = &Diag::Redefinition;
  if (d.spec.storage == StorageClass::Static && (variable.linkage != Linkage::Internal || d.is_qualified()) && !d.head)
    problem = &Diag::StaticAfterNonStatic;
  if (d.spec.is_thread_local != (variable.storage == Storage::Thread)) problem = &Diag::ThreadLocalMismatch;
  if (problem) {
    if (s.report(loc, *problem, variable)) s.report(variable.loc, Diag::NoteDeclaredHere, variable);
    return nullptr;
  }
  if (has_unknown_bound(variable.type)) variable.type = type;
  variable.is_constexpr |= d.spec.is_constexpr;
  variable.is_constinit |= d.spec.is_constinit;
  variable.is_inline |= d.spec.is_inline;
  variable.is_defined |= is_definition;
  if (is_definition) variable.loc = loc;
  return &variable;
}

// `template<...> T name<args>`, `template<> T A<int>::name` and explicit instantiations.
Variable* specialize_declared_variable(Sema& s, const Declaration& d, Decl* earlier, bool is_definition) {
  const SourceLoc loc = d.declarator.loc;
  Template* templ = earlier ? earlier->try_as<Template>() : nullptr;
  if (templ && templ->is_concept) return report_redeclaration(s, *templ, loc), nullptr;
  if (templ && templ->pattern->is<Variable>() && d.template_args() && d.is_template()) {
    Variable& fresh = new_variable(s, d, *templ->parent);
    fresh.is_defined = is_definition;
    Decl* pattern = add_partial_specialization(s, *templ, d.head->params, d.head->depth, constraints_of(s, *d.head),
                                               d.template_args(), fresh, loc);
    return !pattern || pattern == &fresh ? (pattern ? &fresh : nullptr)
                                         : merge_variable(s, pattern->as<Variable>(), d, is_definition);
  }
  Variable* variable = earlier ? earlier->try_as<Variable>() : nullptr;
  if (templ && templ->pattern->is<Variable>() && d.template_args())
    variable = specialize_variable(s, *templ, d.template_args(), loc);
  if (!variable || !variable->instance) return s.report(loc, Diag::NothingToSpecialize, d.declarator.name), nullptr;
  if (d.is_instantiation()) {
    request_instantiation(s, *variable, *variable->instance, *d.spec.heads, loc);
    return nullptr;
  }
  if (variable->instance->kind != InstanceKind::ExplicitSpecialization) {
    if (variable->is_instantiated && d.has_initializer)
      return s.report(loc, Diag::SpecializedAfterUse, variable), nullptr;
    variable->instance->kind = InstanceKind::ExplicitSpecialization;
    variable->is_defined = false;
    if (templ || d.has_initializer) variable->deferred = nullptr;
    if (templ) {
      const Variable& fresh = new_variable(s, d, *templ->parent);
      variable->type = fresh.type;
      variable->is_inline = fresh.is_inline;
      variable->is_constexpr = fresh.is_constexpr;
    }
  }
  // Without an initializer, the specialization of a member is only declared.
  return merge_variable(s, *variable, d, templ ? is_definition : d.has_initializer);
}

Decl* declare_variable(Sema& s, const Declaration& d) {
  const Declarator& declarator = d.declarator;
  const bool is_extern = d.spec.storage == StorageClass::Extern;
  if (d.spec.storage == StorageClass::Mutable || d.bit_width ||
      (d.spec.storage >= StorageClass::Auto && !d.scope.is_local()) ||
      (d.is_in_class() && (is_extern || d.context.parent->is<Function>())) ||
      (d.spec.is_inline && d.scope.is_local())) {
    s.report(declarator.loc, Diag::BadStorageClass, "variable", declarator.name);
  }
  if (declarator.id && declarator.id->kind != FunctionKind::Ordinary)
    return s.report(declarator.loc, Diag::OnlyForFunctions, declarator.name), nullptr;
  if (d.scope.is_local() && !is_extern) {
    check_name_is_free(s, d.scope, declarator.name, declarator.loc);
    Variable& variable = new_variable(s, d, d.context);
    variable.is_defined = true;
    apply_attributes(s, variable, d.spec, declarator);
    bind(s, d.scope, variable);
    return &variable;
  }
  if (d.scope.is_local() && d.has_initializer) s.report(declarator.loc, Diag::LocalExternInitialized, declarator.name);

  const bool is_inline = d.spec.is_inline || (d.spec.is_constexpr && s.language.year >= 2017);
  if (d.is_in_class() && d.has_initializer && !is_inline && !d.spec.is_constexpr && !d.type.base_element().is_const() &&
      d.type->kind < TypeKind::Parameter && !d.type->is_error()) {
    s.report(declarator.loc, Diag::StaticMemberNotConstant, declarator.name);
    return nullptr;
  }
  const bool is_definition = d.is_in_class() ? is_inline : !is_extern || d.has_initializer;
  SmallVector<Binding*, 8> bindings;
  find_earlier(s, d, bindings);
  const auto is_object = [](const Binding* binding) { return !binding->is_tag(); };
  Binding* const* found = std::find_if(bindings.begin(), bindings.end(), is_object);
  Binding* binding = found == bindings.end() ? nullptr : *found;
  Decl* earlier = binding                               ? binding->decl
                  : s.has_c_linkage && !d.is_in_class() ? find_with_c_linkage(s, declarator.name)
                                                        : nullptr;

  const bool has_empty_head = d.spec.heads && !d.spec.heads->list.empty() && d.spec.heads->list.back().params.empty();
  Variable* variable = nullptr;
  if (d.template_args() || has_empty_head || d.is_instantiation()) {
    variable = specialize_declared_variable(s, d, earlier, is_definition);
  } else if (earlier) {
    Decl* entity = earlier->is<Template>() ? earlier->as<Template>().pattern : earlier;
    if (!entity->is<Variable>() || d.is_in_class() || earlier->is<Template>() != d.is_template()) {
      return report_redeclaration(s, *earlier, declarator.loc), nullptr;
    }
    variable = merge_variable(s, entity->as<Variable>(), d, is_definition);
    if (variable && !d.is_qualified()) bind_in_namespace(s, d.scope, *earlier, binding, false);
  } else if (d.is_qualified()) {
    report_not_found(s, *declarator.id);
  } else {
    variable = &new_variable(s, d, d.scope.is_local() ? enclosing_namespace(d.context) : d.context);
    variable->is_defined = is_definition;
    Decl& declared = d.is_template() ? declare_template(s, *d.head, *variable) : static_cast<Decl&>(*variable);
    d.is_in_class() ? add_to_scope(s, d.scope, declared) : bind_in_namespace(s, d.scope, declared, nullptr, true);
  }
  if (variable) apply_symbol_attributes(s, *variable, d.spec, declarator);
  return variable;
}

void bind_anonymous_members(Sema& s, Scope& scope, Variable& holder, const Record& inner) {
  for (const MemberTable::Slot& slot : inner.members.all_slots()) {
    Decl* member = slot.name ? slot.bindings->decl : nullptr;
    if (!member || !(member->is<Field>() || member->is<IndirectField>())) continue;
    IndirectField& field = s.make_decl<IndirectField>(slot.name, member->loc, scope.context);
    field.outer = &holder;
    field.inner = member;
    if (check_name_is_free(s, scope, slot.name, member->loc)) bind(s, scope, field);
  }
}

}  // namespace

Scope& declaration_scope(Sema& s) {
  Scope* scope = s.scope;
  while (scope->kind == ScopeKind::TemplateParams) scope = scope->parent;
  return *scope;
}

void add_to_scope(Sema& s, Scope& scope, Decl& decl) {
  if (scope.kind == ScopeKind::Class) return add_member(s, scope.context->as<Record>(), decl);
  if (decl.name) bind(s, scope, decl);
}

bool check_name_is_free(Sema& s, Scope& scope, Name* name, SourceLoc loc) {
  const Decl* earlier = find_unshadowable(scope, name);
  for (const Binding& binding : ScopeBindings(scope, name)) {
    if (!binding.is_hidden && !binding.is_tag() && !binding.decl->is_invalid) earlier = binding.decl;
  }
  if (earlier) report_redeclaration(s, *earlier, loc);
  return !earlier;
}

void find_earlier(Sema& s, const Declaration& d, SmallVector<Binding*, 8>& found) {
  Name* name = d.declarator.name;
  const bool names_specialization = d.template_args() || d.is_instantiation() || (d.head && d.head->params.empty());
  if (d.scope.is_local()) {
    for (Binding& binding : ScopeBindings(d.scope, name)) found.push_back(&binding);
  }
  collect_earlier(s, d.scope.is_local() ? enclosing_namespace(d.context) : d.context, name,
                  d.head || names_specialization ? QualType() : d.type, d.is_qualified() || names_specialization,
                  found);
}

Decl* find_with_c_linkage(Sema& s, const Name* name) {
  for (const Binding& binding : ScopeBindings(*s.global, name)) {
    if (has_c_linkage(*binding.decl)) return binding.decl;
  }
  return nullptr;
}

void bind_in_namespace(Sema& s, Scope& scope, Decl& decl, Binding* earlier, bool is_new) {
  Namespace& space = enclosing_namespace(*scope.context);
  const bool is_local = scope.is_local();
  if (is_local && !(earlier && earlier->scope == &scope)) bind(s, scope, decl);
  if (is_local && s.in_template()) return;
  if (!earlier) {
    Binding& binding = bind_member(s, space, decl);
    binding.is_hidden = is_local;
    binding.is_using = !is_new;
  } else if (earlier->is_hidden && !is_local) {
    earlier->is_hidden = false;
    earlier->sequence = s.next_sequence++;
  }
  if (is_new && has_c_linkage(decl) && &space != s.global) {
    Binding& binding = bind_member(s, *s.global, decl);
    binding.is_hidden = binding.is_using = true;
  }
}

bool is_in_unnamed_namespace(const Context& context) {
  for (const Context* at = &context; at->parent; at = at->parent) {
    if (at->is<Namespace>() && !at->name) return true;
  }
  return false;
}

Decl* declare_cxx(Sema& s, const Declaration& d) {
  const SourceLoc loc = d.declarator.loc;
  if (!check_substituted(s, d.type->traits, loc)) return nullptr;
  if (!(d.spec.is_friend && d.is_qualified()) && !check_heads(s, d.spec.heads, d.declarator.entered, loc))
    return nullptr;
  // Only a bit-field needs no name.
  if (!d.declarator.name && (d.spec.storage != StorageClass::None || d.type->is_function()))
    return s.report(loc, Diag::BadMemberDeclaration), nullptr;
  if (d.spec.storage != StorageClass::Typedef && d.type->is_function()) {
    return d.spec.is_friend ? declare_friend_function(s, d) : declare_cxx_function(s, d);
  }
  check_not_function_specifiers(s, d);
  if (d.spec.is_friend) return nullptr;
  if (d.spec.storage == StorageClass::Typedef) {
    if (d.head || d.has_initializer) return s.report(d.declarator.loc, Diag::BadTypedef), nullptr;
    return declare_typedef(s, d);
  }
  return d.is_in_class() && d.spec.storage != StorageClass::Static ? declare_field(s, d) : declare_variable(s, d);
}

void declare_alias(Sema& s, const Declaration& d) {
  const SourceLoc loc = d.declarator.loc;
  if (check_packs_expanded(s, d.type->traits, loc) && check_heads(s, d.spec.heads, nullptr, loc)) declare_typedef(s, d);
}

void finish_empty_cxx_declaration(Sema& s, const DeclSpec& spec, Access access) {
  if (spec.is_friend) {
    if (!spec.heads) declare_friend_type(s, spec.type, nullptr, spec.loc);
    return;
  }
  Record* inner = spec.defines_tag && !spec.tag->name && spec.storage != StorageClass::Typedef
                      ? spec.tag->try_as<Record>()
                      : nullptr;
  Scope& scope = declaration_scope(s);
  if (!inner) {
    if (!spec.tag && !spec.heads && !spec.is_empty && !(spec.type->traits & (kHasError | kDependent)))
      s.report(spec.loc, Diag::NothingDeclared);
  } else if (scope.kind == ScopeKind::Class) {
    inner->info->is_anonymous_member = true;
    Field& field = s.make_decl<Field>(nullptr, spec.loc, scope.context);
    field.type = spec.type;
    field.access = access;
    apply_attributes(s, field, spec.attributes);
    add_member(s, scope.context->as<Record>(), field);
  } else if (inner->is_union() && !scope.is_local() && spec.storage != StorageClass::Static &&
             !is_in_unnamed_namespace(*scope.context)) {
    s.report(spec.loc, Diag::AnonymousUnionNotStatic);
  } else if (!inner->is_union()) {
    s.report(spec.loc, Diag::NothingDeclared);
  } else {
    inner->info->is_anonymous_member = true;
    Declarator unnamed(DeclaratorUse::Ordinary);
    unnamed.loc = spec.loc;
    Variable& holder =
        new_variable(s, {spec, unnamed, spec.type, scope, *scope.context, nullptr, access}, *scope.context);
    if (!scope.is_local()) holder.linkage = Linkage::Internal;
    holder.is_defined = true;
    finish_cxx_variable(s, holder, {.loc = spec.loc});
    bind_anonymous_members(s, scope, holder, *inner);
  }
}

void check_constant_specifiers(Sema& s, const DeclSpec& spec, const Decl& decl) {
  const auto* variable = decl.try_as<Variable>();
  if (spec.is_constinit && (!variable || variable->is_automatic() || spec.is_constexpr)) {
    s.report(decl.loc, Diag::ConstinitNotStatic);
  } else if (spec.is_consteval && variable) {
    s.report(decl.loc, Diag::ConstevalVariable);
  }
}

Variable& declare_structured_binding(Sema& s, const Declaration& d, std::span<NamedExpr*> names) {
  Variable& object = new_variable(s, d, d.context);
  if (d.type.non_reference()->kind != TypeKind::Auto || d.scope.kind == ScopeKind::Class) {
    object.type = s.type_error(d.declarator.loc, Diag::BadStructuredBinding);
    object.is_invalid = true;
  }
  object.name = names[0]->name;
  object.is_decomposed = object.is_defined = true;
  for (NamedExpr* name : names) {
    name->object = &object;
    if (check_name_is_free(s, d.scope, name->name, name->loc)) bind(s, d.scope, *name);
  }
  return object;
}

void bind_enumerator(Sema& s, Enum& enumeration, Enumerator& enumerator) {
  if (const Binding* twin = member_bindings(enumeration, enumerator.name))
    return report_redeclaration(s, *twin->decl, enumerator.loc);
  bind_member(s, enumeration, enumerator).access = Access::Public;
  if (enumeration.is_scoped) return;
  if (!enumeration.parent->is<Function>()) {
    for (const Binding& binding : ScopeBindings(*enumeration.parent, enumerator.name)) {
      if (!binding.is_tag() && !binding.is_hidden) return report_redeclaration(s, *binding.decl, enumerator.loc);
    }
    bind_member(s, *enumeration.parent, enumerator);
  } else if (check_name_is_free(s, *s.scope->parent, enumerator.name, enumerator.loc)) {
    bind(s, *s.scope->parent, enumerator);
  }
}

}  // namespace quern
