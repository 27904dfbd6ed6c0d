// C++ declarations of classes, class templates and enumerations, and references to them with a keyword.
#include "diag/cxx_diags.h"
#include "front/sema/classes/classes.h"
#include "front/sema/cxx/declarations.h"
#include "front/sema/cxx/members.h"
#include "front/sema/cxx/state.h"
#include "front/sema/cxx/statements.h"
#include "front/sema/templates/constraints.h"
#include "front/sema/templates/template_state.h"
#include "front/sema/templates/templates.h"
#include "front/sema/types.h"

namespace quern {

namespace {

class TagDeclarer {
 public:
  TagDeclarer(Sema& s, const TagSyntax& syntax)
      : s_(s), syntax_(syntax), name_(syntax.name.name), loc_(syntax.name.loc), scope_(declaration_scope(s)) {}

  Tag* declare();
  QualType type;

 private:
  Tag* refer();
  Tag* befriend_template();
  Tag* declare_specialization();
  Tag* redeclare(Decl& earlier);
  Tag& declare_new(Scope& scope);
  bool check_kind(const Tag& tag);
  Tag* begin_definition(Tag& tag);
  bool is_template() const { return head_ && !head_->params.empty(); }

  Sema& s_;
  const TagSyntax& syntax_;
  Name* name_;
  SourceLoc loc_;
  Scope& scope_;
  Context* qualifier_ = nullptr;
  const TemplateHead* head_ = nullptr;
};

// Numbers the local classes of one name in a function, and the unnamed types of any context.
u32 next_discriminator(Sema& s, const Context& context, const Name* name) {
  if (name && !context.is<Function>()) return 0;
  // An interned pair makes the key.
  const TemplateArg key = s.types.value(s.types.void_type(), name ? name->id + 1 : 0, const_cast<Context*>(&context));
  FlatVector<u32>& counts = s.cxx_state->tag_counts;
  if (counts.size() <= key->id) counts.resize(key->id + 1);
  return counts[key->id]++;
}

bool TagDeclarer::check_kind(const Tag& tag) {
  const bool fits =
      tag.kind == syntax_.kind && (tag.is<Enum>() || tag.as<Record>().is_union() == (syntax_.key == RecordKey::Union));
  if (!fits && s_.report(loc_, Diag::WrongKindOfTag, name_)) s_.report(tag.loc, Diag::NoteDeclaredHere, tag);
  return fits;
}

Tag& TagDeclarer::declare_new(Scope& scope) {
  Context& parent = *scope.context;
  // A friend of a template's pattern, or a class that it only mentions, belongs to the namespace and is no pattern
  // itself.
  const ScopedValue depth(s_.template_depth, parent.is<Namespace>() && !is_template() ? 0 : s_.template_depth);
  Tag* tag = nullptr;
  if (syntax_.kind == DeclKind::Record) {
    tag = &make_record(s_, syntax_.key, name_, parent, loc_);
  } else {
    tag = &s_.make_decl<Enum>(name_, loc_, &parent);
    tag->as<Enum>().is_scoped = syntax_.is_scoped;
    s_.types.make_type_of(*tag);
  }
  tag->access = parent.is<Record>() ? syntax_.access : Access::Public;
  tag->discriminator = next_discriminator(s_, parent, name_);
  Decl& declared = is_template() ? declare_template(s_, *head_, *tag) : static_cast<Decl&>(*tag);
  if (syntax_.is_friend && !scope.is_local()) {
    bind_member(s_, parent, declared).is_hidden = true;
  } else {
    add_to_scope(s_, scope, declared);
  }
  return *tag;
}

// `struct S` in the middle of a declaration, or `friend struct S`.
Tag* TagDeclarer::refer() {
  if (syntax_.named_type) {
    type = syntax_.named_type;
    Tag* tag = type->is_dependent() ? nullptr
               : type->is_record()  ? static_cast<Tag*>(type.record())
                                    : type.enumeration();
    return tag && check_kind(*tag) ? tag : nullptr;
  }
  Lookup lookup;
  if (qualifier_) {
    lookup_qualified(s_, *qualifier_, name_, lookup, LookupKind::Tag);
    if (lookup.empty()) return report_not_found(s_, syntax_.name), nullptr;
  } else {
    lookup_unqualified(s_, name_, lookup, LookupKind::Tag);
  }
  Scope* home = &scope_;
  while (home->kind != ScopeKind::Namespace && home->kind != ScopeKind::Block && home->kind != ScopeKind::Function)
    home = home->parent;
  Decl* found = lookup.empty() ? nullptr : lookup.found[0].decl;
  if (found && syntax_.is_friend && !qualifier_ && found->parent->is<Namespace>() && !home->is_local()) {
    // A friend is not looked for beyond the innermost namespace.
    const Context* at = found->parent;
    while (at && at != home->context) at = at->parent;
    const auto is_bound_here = [&] { return member_bindings(*home->context, name_) != nullptr; };
    if (!at && !is_bound_here()) found = nullptr;
  }
  if (!found) {
    const Binding* hidden = find_in_scope(*home, name_, true);
    if (!hidden && syntax_.kind == DeclKind::Enum) return report_not_found(s_, syntax_.name), nullptr;
    return hidden ? &hidden->decl->as<Tag>() : &declare_new(*home);
  }
  if (!check_unambiguous(s_, lookup, name_, loc_)) return nullptr;
  if (found->is<Tag>()) return check_kind(found->as<Tag>()) ? &found->as<Tag>() : nullptr;
  const QualType named = type_of_decl(s_, *found);
  // A typedef of the class under its own name is found beside it.
  if (named && (named->is_dependent() || (named->is_record() && named.record()->name == name_) ||
                (named->is_enum() && named.enumeration()->name == name_))) {
    type = named;
  } else {
    s_.report(loc_, Diag::WrongKindOfTag, name_);
  }
  return nullptr;
}

// `template<...> friend class X;`
Tag* TagDeclarer::befriend_template() {
  type = s_.types.void_type();
  if (syntax_.name.qualifier.is_dependent()) return nullptr;
  for (const TemplateParam* param : head_->params) {
    if (param->default_arg) return s_.report(param->loc, Diag::FriendTemplateHasDefault), nullptr;
  }
  Lookup lookup;
  qualifier_ ? lookup_qualified(s_, *qualifier_, name_, lookup, LookupKind::Tag)
             : lookup_unqualified(s_, name_, lookup, LookupKind::Tag);
  Namespace& space = enclosing_namespace(*scope_.context);
  Decl* found = lookup.single();
  for (const Binding& binding : ScopeBindings(space, name_)) {
    if (!found && !qualifier_) found = binding.decl;
  }
  const TemplateArg named = found ? template_of_decl(s_, *found) : TemplateArg();
  Template* templ = named_template(named);
  if (!templ && (found || qualifier_)) return s_.report(loc_, Diag::NotATemplate, name_), nullptr;
  if (!templ) {
    // It is a member of the namespace, so its parameters have depth 0 there.
    TemplateHead outermost = *head_;
    outermost.depth = 0;
    outermost.params = s_.arena.copy(head_->params);
    for (u32 i = 0; i < outermost.params.size(); ++i) {
      TemplateParam& param = *(outermost.params[i] = s_.arena.make<TemplateParam>(*head_->params[i]));
      param.arg = s_.types.parameter(param.parameter_kind, 0, i, param.is_pack);
    }
    const ScopedValue head(head_, &outermost);
    Scope home{.context = &space, .kind = ScopeKind::Namespace};
    templ = declare_new(home).as<Record>().info->described_template;
    // They are written for the depth of the friend; the template's own declaration brings them again.
    templ->info->constraints = nullptr;
  }
  declare_friend_type(s_, {}, templ, loc_);
  return nullptr;
}

// The name has template arguments.
Tag* TagDeclarer::declare_specialization() {
  if (is_template()) {
    Lookup lookup;
    qualifier_ ? lookup_qualified(s_, *qualifier_, name_, lookup, LookupKind::Tag)
               : lookup_unqualified(s_, name_, lookup, LookupKind::Tag);
    Template* primary = lookup.single() ? lookup.single()->try_as<Template>() : nullptr;
    if (!primary || !primary->pattern->is<Record>()) return s_.report(loc_, Diag::NotATemplate, name_), nullptr;
    Record& fresh = make_record(s_, syntax_.key, name_, *primary->parent, loc_);
    fresh.access = primary->access;
    Decl* pattern = add_partial_specialization(s_, *primary, head_->params, head_->depth, constraints_of(s_, *head_),
                                               syntax_.name.args, fresh, loc_);
    return pattern ? &pattern->as<Record>() : nullptr;
  }
  Record* record = syntax_.named_type.record();
  if (!record || !record->instance)
    return syntax_.named_type->is_error() ? nullptr : (s_.report(loc_, Diag::NothingToSpecialize, name_), nullptr);
  if (!syntax_.heads) return s_.report(loc_, Diag::SpecializationNeedsHead, record), nullptr;
  return redeclare(*record);
}

Tag* TagDeclarer::redeclare(Decl& earlier) {
  Template* templ = earlier.try_as<Template>();
  Tag* tag = (templ ? templ->pattern : &earlier)->try_as<Tag>();
  if (!tag || is_template() != (templ != nullptr)) return report_redeclaration(s_, earlier, loc_), nullptr;
  if (!check_kind(*tag)) return nullptr;
  Instance* instance = templ ? templ->instance : tag->instance;
  if (syntax_.heads && syntax_.heads->instantiation) {
    if (!instance || syntax_.use == TagUse::Definition)
      return s_.report(loc_, Diag::NothingToSpecialize, name_), nullptr;
    request_instantiation(s_, *tag, *instance, *syntax_.heads, loc_);
    return tag;
  }
  if (instance && syntax_.heads && instance->kind != InstanceKind::ExplicitSpecialization) {
    if (tag->is_complete && tag->is<Record>()) return s_.report(loc_, Diag::SpecializedAfterUse, tag), nullptr;
    instance->kind = InstanceKind::ExplicitSpecialization;
  }
  if (templ) {
    if (!have_same_kinds(templ->params, head_->params)) return report_redeclaration(s_, earlier, loc_), nullptr;
    const Constraint* constraints = constraints_of(s_, *head_);
    if (!templ->info->constraints && !templ->instance) templ->info->constraints = constraints;
    if (!templ->instance && !have_same_constraints(s_, templ->info->constraints, constraints) && !qualifier_)
      return report_redeclaration(s_, earlier, loc_), nullptr;
    merge_default_arguments(s_, templ->params, head_->params);
    if (syntax_.use == TagUse::Definition) templ->params = head_->params;
  }
  return tag;
}

Tag* TagDeclarer::begin_definition(Tag& tag) {
  const bool is_defined = tag.is_being_defined || (tag.is_complete && (tag.is<Record>() || tag.as<Enum>().first));
  if (is_defined) {
    if (s_.report(loc_, Diag::Redefinition, tag.type)) s_.report(tag.loc, Diag::NotePreviousDefinition);
    return nullptr;
  }
  tag.loc = loc_;
  tag.is_being_defined = true;
  if (Record* record = tag.try_as<Record>()) record->key = syntax_.key;
  return &tag;
}

Tag* TagDeclarer::declare() {
  const Qualifier& qualifier = syntax_.name.qualifier;
  if (qualifier.is_error()) return nullptr;
  const bool only_refers = syntax_.use == TagUse::Reference || syntax_.is_friend;
  qualifier_ = only_refers ? qualifier.context : resolve_declared_qualifier(s_, qualifier);
  head_ = syntax_.use == TagUse::Reference ? nullptr : own_head(syntax_.heads, qualifier_);
  if (is_template() && (syntax_.kind == DeclKind::Enum || !name_))
    return s_.report(loc_, Diag::CannotBeTemplate, name_ ? "an enumeration" : "a type with no name"), nullptr;
  if (syntax_.is_friend && is_template()) return befriend_template();
  if (only_refers) return refer();
  if (qualifier && !qualifier_) return s_.report(loc_, Diag::QualifierNamesNoPattern, qualifier.type), nullptr;
  if (qualifier_ && scope_.kind == ScopeKind::Class && s_.in_template())
    return s_.report(loc_, Diag::QualifierNotAllowed), nullptr;
  if (!check_heads(s_, syntax_.heads, qualifier_, loc_)) return nullptr;

  Tag* tag = nullptr;
  if (syntax_.name.args) {
    tag = declare_specialization();
  } else if (qualifier_) {
    Lookup lookup;
    lookup_qualified(s_, *qualifier_, name_, lookup, LookupKind::Tag);
    if (lookup.empty()) return report_not_found(s_, syntax_.name), nullptr;
    tag = redeclare(*lookup.found[0].decl);
  } else {
    Binding* earlier = nullptr;
    if (name_) {
      for (Binding& binding : ScopeBindings(scope_, name_)) {
        if (type_of_decl(s_, *binding.decl) || template_of_decl(s_, *binding.decl)) earlier = &binding;
      }
    }
    if (earlier && earlier->decl == scope_.context) return report_redeclaration(s_, *earlier->decl, loc_), nullptr;
    if (earlier && std::exchange(earlier->is_hidden, false)) earlier->sequence = s_.next_sequence++;
    tag = earlier ? redeclare(*earlier->decl) : &declare_new(scope_);
  }
  return tag && syntax_.use == TagUse::Definition ? begin_definition(*tag) : tag;
}

}  // namespace

Tag* declare_cxx_tag(Sema& s, const TagSyntax& syntax, QualType& type) {
  TagDeclarer declarer(s, syntax);
  Tag* tag = declarer.declare();
  type = tag ? tag->type : declarer.type ? declarer.type : s.types.error();
  return tag;
}

}  // namespace quern
