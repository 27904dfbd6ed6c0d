// Instantiating classes and enumerations ([temp.inst]).
//
// A class from a system header gets at once only what its layout needs: bases, fields and virtual functions. Its other
// members are declared when their names are first looked up. The user's classes get all theirs at once, so that a
// member that is wrong for the arguments is reported whether it is used or not.
#include "diag/front_diags.h"
#include "diag/templates_diags.h"
#include "front/sema/attributes.h"
#include "front/sema/classes/classes.h"
#include "front/sema/cxx/deferred.h"
#include "front/sema/cxx/members.h"
#include "front/sema/declarations.h"
#include "front/sema/expressions.h"
#include "front/sema/templates/constraints.h"
#include "front/sema/templates/substituter.h"
#include "front/sema/types.h"

namespace quern {

struct ClassInstance {
  std::span<Friend*> friends;  // the pattern's functions; null once declared
};

namespace {

// Whether a member has to be declared before the class is complete.
bool is_needed_at_once(Sema& s, Record& record, const Decl& member) {
  const CxxState& state = *s.cxx_state;
  switch (member.kind) {
  case DeclKind::Typedef:
  case DeclKind::Variable:
  case DeclKind::Template: return false;
  case DeclKind::Record: return !member.name;
  case DeclKind::Using:
    return member.name == state.constructor_name || member.name == operator_name(s, Operator::Assign);
  case DeclKind::Function: {
    const Function& function = member.as<Function>();
    return function.is_virtual || function.info->is_override || member.name == state.destructor_name ||
           (record.is_polymorphic && may_override(s, record, member.name));
  }
  default: return true;
  }
}

void check_distinct(Sema& s, const Record& record, const Function& function) {
  const FunctionType& own = function.signature();
  for (const Binding& binding : ScopeBindings(record, function.name)) {
    const Function* other = binding.is_using ? nullptr : binding.decl->try_as<Function>();
    if (!other || other->is_implicit || other->signature().flags != own.flags) continue;
    const bool results_differ =
        function.function_kind == FunctionKind::Conversion && other->signature().result != own.result;
    const std::span<const QualType> params = other->signature().params;
    if (results_differ || !std::equal(params.begin(), params.end(), own.params.begin(), own.params.end()) ||
        !have_same_constraints(s, constraints_of(*other), constraints_of(function))) {
      continue;
    }
    return void(s.report(function.loc, Diag::MembersBecomeAlike, function));
  }
}

// Declares members of one class. It stands inside that class while it lives.
class MemberMaker {
 public:
  MemberMaker(Sema& s, Record& record, SourceLoc point)
      : s_(s), record_(record), levels_(record.instance->levels), fresh_(s), instantiating_(s, record, point) {
    s.access_context = &record;
  }

  void define_class(const Record& pattern);
  // Does nothing the second time. Null for what gives no declaration, and after an error.
  Decl* member(Decl& pattern);
  void befriend(const Friend& pattern);

 private:
  Substituter substituter(const Decl& pattern) const { return {s_, levels_, pattern.loc}; }
  Instance* instance_from(Decl& pattern) const { return make_instance(s_, pattern, levels_); }
  void set_bases_from(const Record& pattern);
  void take_typedef_alignment(Decl& decl, QualType written, Substituter& types);
  Decl* make(Decl& pattern);
  Typedef& alias(const Typedef& pattern);
  Field& field(const Field& pattern);
  Function* function(const Function& pattern, Context& parent);
  Record& nested_class(const Record& pattern);
  Enum& enumeration(Enum& pattern);
  Template* member_template(Template& pattern, Context& parent);
  void use(const Using& pattern);

  Sema& s_;
  Record& record_;
  Levels levels_;
  FreshPosition fresh_;
  Instantiating instantiating_;
};

void MemberMaker::set_bases_from(const Record& pattern) {
  SmallVector<Base, 4> bases;
  for (Base base : pattern.bases) {
    ArgList types;
    base.was_dependent = base.type->is_dependent();
    if (!Substituter(s_, levels_, base.loc).append(base.type, types)) types = {s_.types.error()};
    for (const QualType type : types) bases.push_back(base).type = type;
  }
  set_bases(s_, record_, bases);
}

void MemberMaker::define_class(const Record& pattern) {
  record_.key = pattern.key;
  record_.loc = pattern.loc;
  record_.is_final = pattern.is_final;
  record_.is_invalid = pattern.is_invalid;
  record_.max_field_alignment = pattern.max_field_alignment;
  begin_class(s_, record_);
  Substituter attributes = substituter(pattern);
  substitute_attributes(s_, record_, pattern, attributes);
  set_bases_from(pattern);

  const bool is_lazy = pattern.name && s_.sources.is_system_header(pattern.loc);
  if (is_lazy) {
    SmallVector<Friend*, 8> friends;
    for (Decl* entry : pattern.info->members) {
      Friend* declaration = entry->try_as<Friend>();
      if (declaration && declaration->decl && function_of(declaration->decl)) friends.push_back(declaration);
    }
    record_.info->lazy_members = s_.arena.make<ClassInstance>(s_.arena.copy(friends));
  }
  for (Decl* entry : pattern.info->members) {
    if (const Friend* declaration = entry->try_as<Friend>()) {
      if (!is_lazy || !declaration->decl || !function_of(declaration->decl)) befriend(*declaration);
    } else if (const StaticAssert* assertion = entry->try_as<StaticAssert>()) {
      check_deferred_assertion(s_, *assertion, record_);
    } else if (!is_lazy || is_needed_at_once(s_, record_, *entry)) {
      member(*entry);
    }
  }
  complete_class(s_, record_);
}

// A typedef's alignment is no part of its type, so for `typename T::name` it has to be fetched from the member.
void MemberMaker::take_typedef_alignment(Decl& decl, QualType written, Substituter& types) {
  const auto* name = written.base_element()->try_as<DependentNameType>();
  Record* owner = name ? types.type(name->qualifier).record() : nullptr;
  if (!owner) return;
  Lookup lookup;
  lookup_qualified(s_, *owner, name->name, lookup);
  const Decl* member = lookup.single();
  if (!member || !member->is<Typedef>() || member->attr_values->alignment <= decl.attr_values->alignment) return;
  AttrValues& values = edit_values(s_, decl);
  values.alignment = member->attr_values->alignment;
  values.alignment_is_exact = true;
}

Typedef& MemberMaker::alias(const Typedef& pattern) {
  Typedef& made = s_.make_decl<Typedef>(pattern.name, pattern.loc, &record_);
  Substituter types = substituter(pattern);
  made.type = types.type(pattern.type);
  substitute_attributes(s_, made, pattern, types);
  if (!has_error(made.type)) take_typedef_alignment(made, pattern.type, types);
  return made;
}

Field& MemberMaker::field(const Field& pattern) {
  Field& made = *s_.arena.make<Field>(pattern);
  made.parent = &record_;
  made.is_templated = false;
  made.initializer = made.dependent_width = nullptr;
  Substituter types = substituter(pattern);
  made.type = types.type(pattern.type);
  substitute_attributes(s_, made, pattern, types);
  if (!has_error(made.type)) take_typedef_alignment(made, pattern.type, types);
  if (pattern.dependent_width) {
    const std::optional<i128> width =
        require_integer_constant(s_, types.expression(pattern.dependent_width), "the width of a bit-field");
    if (width && *width < 0) s_.report(pattern.loc, Diag::BitFieldWidthNotPositive);
    made.bit_width = std::clamp<i128>(width.value_or(1), 0, ~u32{0});
  }
  return made;
}

Function* MemberMaker::function(const Function& pattern, Context& parent) {
  const bool has_object = pattern.has_this && &parent == &record_;
  const ScopedValue object(s_.this_type, has_object ? record_.type.with(pattern.this_type().qualifiers()) : QualType());
  Substituter types = substituter(pattern);
  Function* made = substitute_function(s_, pattern, parent, types);
  if (made) made->info->constraints = with_arguments(s_, pattern.info->constraints, levels_);
  return made;
}

Record& MemberMaker::nested_class(const Record& pattern) {
  Record& made = make_record(s_, pattern.key, pattern.name, record_, pattern.loc);
  made.typedef_name = pattern.typedef_name;
  made.discriminator = pattern.discriminator;
  return made;
}

Enum& MemberMaker::enumeration(Enum& pattern) {
  Enum& made = s_.make_decl<Enum>(pattern.name, pattern.loc, &record_);
  made.typedef_name = pattern.typedef_name;
  made.discriminator = pattern.discriminator;
  made.is_scoped = pattern.is_scoped;
  made.attrs = pattern.attrs;
  made.instance = instance_from(pattern);
  s_.types.make_type_of(made);
  if (pattern.has_fixed_type) fix_underlying_type(s_, made, substituter(pattern).type(pattern.underlying), pattern.loc);
  return made;
}

// A member or friend template, which has only the arguments of the class so far.
Template* MemberMaker::member_template(Template& pattern, Context& parent) {
  Decl& described = *pattern.pattern;
  Substituter types = substituter(pattern);
  const std::span<TemplateParam*> params = substitute_params(s_, pattern.params, types);
  Decl* inner = nullptr;
  switch (described.kind) {
  case DeclKind::Function: inner = function(described.as<Function>(), parent); break;
  case DeclKind::Variable: inner = &substitute_variable(s_, described.as<Variable>(), parent, types); break;
  case DeclKind::Typedef: inner = &alias(described.as<Typedef>()); break;
  default: inner = &nested_class(described.as<Record>());
  }
  if (!inner) return nullptr;
  inner->access = pattern.access;
  Template& made =
      make_unchecked_template(s_, params, 0, *inner, with_arguments(s_, pattern.info->constraints, levels_));
  made.instance = instance_from(pattern);
  return &made;
}

void MemberMaker::use(const Using& pattern) {
  Substituter types = substituter(pattern);
  const QualType conversion = pattern.conversion_type;
  const Substituter::Packs packs =
      pattern.is_expansion ? types.packs_in(pattern.qualifier) : Substituter::Packs{.length = 1};
  for (u32 index = 0; index < packs.length; ++index) {
    const QualType qualifier = types.element(pattern.qualifier, index);
    if (!has_error(qualifier))
      add_using_to_class(s_, record_, qualifier, pattern.name, types.element(conversion, index), pattern.access,
                         pattern.loc);
  }
}

Decl* MemberMaker::make(Decl& pattern) {
  switch (pattern.kind) {
  case DeclKind::Typedef: return &alias(pattern.as<Typedef>());
  case DeclKind::Field: return &field(pattern.as<Field>());
  case DeclKind::Enum: return &enumeration(pattern.as<Enum>());
  case DeclKind::Template: return member_template(pattern.as<Template>(), record_);
  case DeclKind::Record: {
    Record& made = nested_class(pattern.as<Record>());
    made.instance = instance_from(pattern);
    return &made;
  }
  case DeclKind::Variable: {
    Substituter types = substituter(pattern);
    Variable& made = substitute_variable(s_, pattern.as<Variable>(), record_, types);
    made.instance = instance_from(pattern);
    return &made;
  }
  case DeclKind::Function: {
    Function* made = function(pattern.as<Function>(), record_);
    if (made) made->instance = instance_from(pattern);
    return made;
  }
  default: return nullptr;
  }
}

Decl* MemberMaker::member(Decl& pattern) {
  PairTable& table = template_state(s_).members;
  // The pattern holds the place until there is a declaration.
  if (Decl* known = table.find<Decl>(&record_, &pattern)) return known == &pattern ? nullptr : known;
  table.set(&record_, &pattern, &pattern);
  if (const Using* declaration = pattern.try_as<Using>()) return use(*declaration), nullptr;
  Decl* made = make(pattern);
  if (!made) {
    record_.is_invalid |= function_of(&pattern) != nullptr;
    return nullptr;
  }
  made->access = pattern.access;
  table.set(&record_, &pattern, made);
  if (made->is<Function>() && !record_.info->lazy_members) check_distinct(s_, record_, made->as<Function>());
  add_member(s_, record_, *made);
  if (Enum* nested = made->try_as<Enum>(); nested && !nested->is_scoped) instantiate_enum(s_, *nested, pattern.loc);
  if (Function* defaulted = made->try_as<Function>();
      defaulted && defaulted->is_defaulted && !defaulted->info->is_user_provided) {
    define_as_defaulted(s_, *defaulted, true);
  }
  return made;
}

void MemberMaker::befriend(const Friend& pattern) {
  Substituter types = substituter(pattern);
  Friend& made = *s_.arena.make<Friend>(pattern);
  made.parent = &record_;
  made.is_templated = false;
  made.type = types.type(pattern.type);
  made.qualifier_type = types.type(pattern.qualifier_type);
  if (pattern.template_args) {
    const TemplateArg args = types.type(pattern.template_args);
    if (has_error(args)) return;
    made.template_args = &args->as<PackType>();
  }
  if (pattern.decl && function_of(pattern.decl)) {
    // A member of every instance of a template, which cannot be looked up.
    if (made.qualifier_type && made.qualifier_type->is_dependent()) return;
    Context& home =
        made.qualifier_type && made.qualifier_type->is_record() ? *made.qualifier_type.record() : *pattern.decl->parent;
    if (Template* templ = pattern.decl->try_as<Template>()) {
      made.decl = member_template(*templ, home);
    } else if (Function* declared = function(pattern.decl->as<Function>(), home);
               (made.decl = declared) && declared->is_defined) {
      declared->instance = instance_from(*pattern.decl);
    }
    if (!made.decl) return;
  } else if (pattern.decl && pattern.decl->is<Template>()) {
    const TemplateArg name = types.type(s_.types.template_name(&pattern.decl->as<Template>()));
    if (name->kind == TypeKind::TemplateName) made.decl = name->as<TemplateNameType>().decl;
  }
  add_friend(s_, record_, made);
}

bool is_left_for_later(Sema& s, Record& record, const Decl& member) {
  const bool is_member = member.parent == record.instance->pattern && !member.is<IndirectField>();
  return is_member && !record.is_complete ? !is_needed_at_once(s, record, member) : is_member;
}

}  // namespace

void instantiate_class(Sema& s, Record& record, SourceLoc point) {
  Instance* instance = record.instance;
  if (!instance || record.is_complete || record.is_being_defined ||
      instance->kind == InstanceKind::ExplicitSpecialization)
    return;
  s.check_stack(point);
  if (instance->primary) {
    const FreshPosition fresh(s);
    const ChosenPattern chosen = choose_pattern(s, *instance->primary, instance->args, record, point);
    // Choosing may have needed the class itself.
    if (record.is_complete) return;
    if (!chosen.pattern) {
      record.is_invalid = true;
      begin_class(s, record);
      return complete_class(s, record);
    }
    instance->pattern = chosen.pattern;
    instance->levels = chosen.levels;
  }
  const Record& pattern = instance->pattern->as<Record>();
  if (!pattern.is_complete) return;
  if (!instance->point) instance->point = point;
  MemberMaker(s, record, point).define_class(pattern);
}

void instantiate_enum(Sema& s, Enum& enumeration, SourceLoc point) {
  const Instance* instance = enumeration.instance;
  if (!instance || enumeration.first || enumeration.is_being_defined ||
      instance->kind == InstanceKind::ExplicitSpecialization)
    return;
  const Enum& pattern = instance->pattern->as<Enum>();
  if (!pattern.first && pattern.has_fixed_type) return;
  const FreshPosition fresh(s);
  const Instantiating instantiating(s, enumeration, point);
  s.scope = shared_scope_of(s, *enumeration.parent);
  const OpenScope scope(s, ScopeKind::Enum, &enumeration);
  enumeration.is_being_defined = true;
  enumeration.access = pattern.access;
  EnumBody body{enumeration};
  for (const Enumerator* written = pattern.first; written; written = written->next) {
    Expr* value = written->dependent_value ? substitute(s, written->dependent_value, instance->levels) : nullptr;
    declare_enumerator(s, body, written->name, value, {.flags = written->attrs}, written->loc);
  }
  complete_enum(s, body, {});
}

Decl* instance_of_member(Sema& s, Record& record, Decl& member, SourceLoc loc) {
  PairTable& table = template_state(s).members;
  if (Decl* known = table.find<Decl>(&record, &member); known && known != &member) return known;
  if (qualifier_for(s, record.type, loc).is_error()) return nullptr;
  if (record.instance && record.instance->pattern == member.parent &&
      record.instance->kind != InstanceKind::ExplicitSpecialization) {
    return MemberMaker(s, record, loc).member(member);
  }
  Lookup lookup;
  if (member.name) lookup_qualified(s, record, member.name, lookup, LookupKind::Tag);
  if (!lookup.single() && member.name)
    report_not_found(s, {.qualifier = {&record, record.type}, .name = member.name, .loc = loc});
  return lookup.single();
}

void instantiate_members_named(Sema& s, Record& record, Name* name) {
  const Binding* newest = find_in_table(record.instance->pattern->as<Record>().members, name);
  if (!newest) return;
  PairTable& table = template_state(s).members;
  if (table.find<Name>(&record, name)) return;
  table.set(&record, name, name);
  SmallVector<Decl*, 16> patterns;
  for (const Binding* binding = newest; binding; binding = binding->next) {
    if (is_left_for_later(s, record, *binding->decl)) patterns.push_back(binding->decl);
  }
  if (patterns.empty()) return;
  MemberMaker maker(s, record, record.instance->point);
  while (!patterns.empty()) maker.member(*patterns.pop_back());
}

void instantiate_all_members(Sema& s, Record& record) {
  if (!record.info->lazy_members) return;
  for (Decl* member : record.instance->pattern->as<Record>().info->members) {
    if (member->name && !member->is<Friend>()) instantiate_members_named(s, record, member->name);
  }
}

void instantiate_friends(Sema& s, Record& record, Name* name) {
  if (!record.info->lazy_members) return;
  for (Friend*& pending : record.info->lazy_members->friends) {
    if (pending && (!name || pending->name == name))
      MemberMaker(s, record, record.instance->point).befriend(*std::exchange(pending, nullptr));
  }
}

}  // namespace quern
