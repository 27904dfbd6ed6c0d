// C++ function declarations: overloads, redeclarations and specializations.
#include "diag/cxx_diags.h"
#include "front/sema/attributes.h"
#include "front/sema/classes/classes.h"
#include "front/sema/classes/special_members.h"
#include "front/sema/cxx/declarations.h"
#include "front/sema/cxx/deferred.h"
#include "front/sema/cxx/members.h"
#include "front/sema/cxx/statements.h"
#include "front/sema/library.h"
#include "front/sema/templates/constraints.h"
#include "front/sema/templates/templates.h"

namespace quern {

namespace {

bool is_same_type(Sema& s, QualType a, QualType b) {
  return a == b ||
         (((a->traits | b->traits) & kHasSugar) && a->is_dependent() && b->is_dependent() && are_equivalent(s, a, b));
}

bool might_be_same_type(QualType a, QualType b) { return a == b || ((a->traits | b->traits) & kHasSugar); }

void count_required_arguments(Sema& s, Function& function) {
  const auto is_optional = [](const Variable* param) {
    return has_default_argument(*param) || param->type->kind == TypeKind::Expansion;
  };
  const auto last_required = std::find_if_not(function.params.rbegin(), function.params.rend(), is_optional);
  function.info->required_args = function.params.rend() - last_required;
  const auto gap = std::find_if(last_required, function.params.rend(),
                                [](const Variable* param) { return has_default_argument(*param); });
  if (gap != function.params.rend()) s.report((*last_required)->loc, Diag::MissingDefaultArgument);
}

bool has_unwanted_parameters(const Function& function) {
  const FunctionKind kind = function.function_kind;
  return (kind == FunctionKind::Destructor || kind == FunctionKind::Conversion) && !function.params.empty();
}

void check_specifiers(Sema& s, const Function& function, const Declaration& d) {
  const FunctionFlags flags = function.signature().flags;
  const FunctionKind kind = function.function_kind;
  const bool is_special = kind == FunctionKind::Constructor || kind == FunctionKind::Destructor;
  const auto refuse = [&](std::string_view what) {
    s.report(d.declarator.loc, Diag::NotAllowedOnFunction, what, function);
  };
  if (d.spec.storage >= StorageClass::Auto || d.spec.is_thread_local ||
      (d.spec.storage == StorageClass::Extern && function.owner()) ||
      (d.spec.storage == StorageClass::Static &&
       (d.scope.is_local() || is_special || (function.owner() && !d.is_in_class())))) {
    refuse("this storage class");
  }
  if (d.spec.is_virtual && (!d.is_in_class() || !function.has_this || kind == FunctionKind::Constructor || d.head))
    refuse("'virtual'");
  if (d.spec.is_explicit && kind != FunctionKind::DeductionGuide &&
      (!d.is_in_class() || (kind != FunctionKind::Constructor && kind != FunctionKind::Conversion))) {
    refuse("'explicit'");
  }
  if ((d.declarator.is_override || d.declarator.is_final || d.end == FunctionEnd::Pure) && !d.is_in_class())
    refuse("a virtual specifier");
  if ((flags.this_qualifiers || flags.ref_qualifier != RefQualifier::None) &&
      (is_special || (!function.has_this && !d.is_qualified()))) {
    refuse("a qualifier");
  }
  if (has_unwanted_parameters(function)) refuse("a parameter");
  if (lacks_its_class(function, d)) refuse("a declaration outside a class");
  if (d.spec.is_consteval && !function.is_consteval) refuse("'consteval'");
  if (d.has_initializer || d.bit_width) refuse("an initializer");
}

void apply_ending(Sema& s, Function& function, const Declaration& d, bool is_first) {
  if (d.end == FunctionEnd::Nothing) return;
  if (d.end == FunctionEnd::Pure) return void(function.is_pure = true);
  function.is_defined = true;
  function.is_inline |= d.scope.kind == ScopeKind::Class || d.end == FunctionEnd::Delete;
  if (d.end == FunctionEnd::Body) return;
  if (is_first) function.info->is_user_provided = false;
  function.is_deleted = d.end == FunctionEnd::Delete;
  function.is_defaulted = d.end == FunctionEnd::Default;
  if (function.is_deleted && !is_first) s.report(d.declarator.loc, Diag::DeletedLate, function);
}

void merge_parameters(Sema& s, Function& function, const Function& added, bool is_definition) {
  if (function.params.size() != added.params.size()) return;
  for (u32 i = 0; i < added.params.size(); ++i) {
    Variable &kept = *function.params[i], &given = *added.params[i];
    given.parent = &function;
    if (has_default_argument(kept) && has_default_argument(given)) s.report(given.loc, Diag::DefaultArgumentAgain);
    if (!has_default_argument(kept)) kept.deferred = given.deferred;
    given.deferred = kept.deferred;
    given.initializer = kept.initializer;
  }
  if (is_definition) function.params = added.params;
  if (function.info) count_required_arguments(s, function);
}

// Adds a later declaration to the first. False if they conflict.
bool merge_function(Sema& s, Function& function, const Function& added, const Declaration& d) {
  const SourceLoc loc = d.declarator.loc;
  const auto conflict = [&](const DiagInfo& diag, const auto&... args) {
    if (s.report(loc, diag, function, args...)) s.report(function.loc, Diag::NoteDeclaredHere, function);
    return false;
  };
  const bool is_definition = d.end != FunctionEnd::Nothing;
  const bool is_replaceable =
      function.is_implicit ? !function.owner() : function.has(Attr::GnuInline) && !d.spec.is_inline;
  if (function.is_implicit && function.owner()) return conflict(Diag::DefiningImplicitMember);
  if (!function.is_templated && declared_result(function) != added.signature().result &&
      !(added.type->traits & kHasError)) {
    return conflict(Diag::ConflictingTypes, added.type, function.type);
  }
  if (is_definition && function.is_defined && !is_replaceable) return conflict(Diag::Redefinition);
  if (d.spec.storage == StorageClass::Static && function.linkage != Linkage::Internal && !function.instance)
    return conflict(Diag::StaticAfterNonStatic);
  const bool both_known = function.throws != Throws::Unresolved && added.throws != Throws::Unresolved;
  const bool is_librarys = function.is_implicit || s.sources.is_system_header(function.loc);
  if (both_known && function.throws != added.throws && !function.has(Attr::NoThrow) && !is_librarys &&
      function.info->has_noexcept + added.info->has_noexcept > 0 &&
      function.function_kind != FunctionKind::Destructor) {
    return conflict(Diag::ExceptionSpecDiffers);
  }
  if ((function.is_constexpr != added.is_constexpr || function.is_consteval != added.is_consteval) && !is_librarys)
    return conflict(Diag::ConstexprDiffers);
  if (function.is_implicit) {
    function.loc = loc;
    function.is_implicit = false;
  }
  if (is_definition && is_replaceable) {
    function.attrs &= ~(attr_bit(Attr::GnuInline) | attr_bit(Attr::AlwaysInline));
    function.is_inline = function.is_extern_inline = false;
    function.body = nullptr;
  }
  function.is_inline |= added.is_inline;
  if (is_definition) {
    function.loc = loc;
    function.is_extern_inline = added.is_extern_inline;
  }
  merge_parameters(s, function, added, is_definition);
  return true;
}

void report_no_match(Sema& s, const Function& declared, std::span<Decl* const> candidates) {
  if (!s.report(declared.loc, Diag::NoMatchingDeclaration, declared, declared.type)) return;
  for (Decl* candidate : candidates) {
    if (const Function* function = function_of(candidate))
      s.report(function->loc, Diag::NoteDeclaredAs, function->type);
  }
}

// The first explicit specialization of something replaces what its template said.
Function* specialize_function(Sema& s, Function& function, const Function& added, const Declaration& d) {
  if (function.instance->kind == InstanceKind::ExplicitSpecialization)
    return merge_function(s, function, added, d) ? &function : nullptr;
  if (function.body) return s.report(added.loc, Diag::SpecializedAfterUse, function), nullptr;
  function.instance->kind = InstanceKind::ExplicitSpecialization;
  function.is_inline = added.is_inline;
  function.is_constexpr = added.is_constexpr;
  function.is_defined = function.is_deleted = function.is_defaulted = false;
  function.loc = added.loc;
  if (function.instance->primary) prepare_for_mangling(s, function);
  merge_parameters(s, function, added, true);
  return &function;
}

Function* declare_specialization(Sema& s, Function& added, std::span<Decl* const> candidates, const Declaration& d) {
  Function* function = match_specialization(s, candidates, d.template_args(), added);
  if (!function) return nullptr;
  if (!function->instance || (!d.spec.heads && !function->is_templated))
    return s.report(added.loc, Diag::NothingToSpecialize, added.name), nullptr;
  if (!d.is_instantiation()) return specialize_function(s, *function, added, d);
  if (d.end != FunctionEnd::Nothing) s.report(added.loc, Diag::NotAllowedOnFunction, "a definition", function);
  request_instantiation(s, *function, *function->instance, *d.spec.heads, added.loc);
  return nullptr;
}

void check_ref_qualifiers(Sema& s, const Function& earlier, const Function& added) {
  const FunctionType &x = earlier.signature(), &y = added.signature();
  const bool only_one_has_it =
      (x.flags.ref_qualifier == RefQualifier::None) != (y.flags.ref_qualifier == RefQualifier::None);
  if (only_one_has_it && !earlier.info->described_template && !added.info->described_template &&
      added.function_kind != FunctionKind::Conversion && have_equal_parameters(x, y)) {
    s.report(added.loc, Diag::RefQualifierMismatch, added);
  }
}

// A return type that is spelled through the class's template is resolved only inside the class, so for a member defined
// outside it the return type only decides between several.
Binding* find_redeclared(Sema& s, std::span<Binding* const> bindings, Decl& declared, const Declaration& d) {
  Binding* loose = nullptr;
  for (Binding* binding : bindings) {
    Decl& decl = *binding->decl;
    const Function* earlier = function_of(&decl);
    const bool is_foreign = binding->is_using && earlier && !earlier->has_c_linkage;
    if (earlier && d.is_in_class() && !binding->is_using) check_ref_qualifiers(s, *earlier, *function_of(&declared));
    if (!earlier || is_foreign || !have_same_parameters(s, decl, declared)) continue;
    if (is_same_function(s, decl, declared)) return binding;
    if (d.context.is_templated && !constraints_of(decl) != !constraints_of(declared)) continue;
    const bool is_closer = !loose || have_same_constraints(s, constraints_of(decl), constraints_of(declared));
    const bool is_member_outside =
        d.is_qualified() && (d.context.is_templated || (d.spec.heads && constraints_of(decl)));
    if (is_member_outside && (!earlier->is_defined || !d.context.is_templated) && is_closer) loose = binding;
  }
  return loose;
}

void declare_deduction_guide(Sema& s, Decl& guide, const Declaration& d) {
  Lookup lookup;
  lookup_unqualified(s, d.declarator.id->type->as<TemplateNameType>().decl->name, lookup);
  if (Template* templ = lookup.single() ? lookup.single()->try_as<Template>() : nullptr)
    add_deduction_guide(s, *templ, guide);
}

bool check_only_functions(Sema& s, std::span<Binding* const> bindings, const Declaration& d) {
  for (const Binding* binding : bindings) {
    Decl* decl = binding->decl;
    if (binding->is_hidden || function_of(decl) || decl->is<Using>() || (binding->is_tag() && decl != &d.context) ||
        (d.scope.is_local() && !binding->scope))
      continue;
    return report_redeclaration(s, *decl, d.declarator.loc), false;
  }
  return true;
}

Function* add_new_function(Sema& s, Function& function, Decl& declared, const Declaration& d) {
  finish_new_function(s, function, d);
  if (function.has_c_linkage) recognize_library_function(s, function);
  apply_symbol_attributes(s, function, d.spec, d.declarator);
  d.is_in_class() ? add_to_scope(s, d.scope, declared) : bind_in_namespace(s, d.scope, declared, nullptr, true);
  if (function.is_defaulted) define_as_defaulted(s, function, true);
  return &function;
}

}  // namespace

bool lacks_its_class(const Function& function, const Declaration& d) {
  return function.function_kind >= FunctionKind::Constructor && function.function_kind <= FunctionKind::Conversion &&
         !function.owner() && !(d.spec.is_friend && d.is_qualified());
}

bool have_same_parameters(Sema& s, Decl& a, Decl& b) {
  const Function *first = function_of(&a), *second = function_of(&b);
  if (!first || !second || a.kind != b.kind) return false;
  const FunctionType &x = first->signature(), &y = second->signature();
  // From C++14 `constexpr` no longer implies `const`, and restrict never counts.
  if (x.flags.is_variadic != y.flags.is_variadic || x.flags.ref_qualifier != y.flags.ref_qualifier ||
      ((x.flags.this_qualifiers ^ y.flags.this_qualifiers) & ~kRestrict) ||
      !std::equal(x.params.begin(), x.params.end(), y.params.begin(), y.params.end(), might_be_same_type)) {
    return false;
  }
  if (a.is<Template>() && a.as<Template>().params.size() != b.as<Template>().params.size()) return false;
  const auto is_same = [&](QualType p, QualType q) { return is_same_type(s, p, q); };
  if (first->function_kind == FunctionKind::Conversion && !is_same(declared_result(*first), declared_result(*second)))
    return false;
  return std::equal(x.params.begin(), x.params.end(), y.params.begin(), is_same) &&
         (!a.is<Template>() || are_equivalent(s, a.as<Template>().params, b.as<Template>().params));
}

bool is_same_function(Sema& s, Decl& a, Decl& b) {
  return have_same_parameters(s, a, b) && have_same_constraints(s, constraints_of(a), constraints_of(b)) &&
         (!a.is<Template>() || is_same_type(s, declared_result(*function_of(&a)), declared_result(*function_of(&b))));
}

Function* match_specialization(Sema& s, std::span<Decl* const> candidates, TemplateArgs args,
                               const Function& declared) {
  Function* best = nullptr;
  Template* best_template = nullptr;
  bool is_ambiguous = false;
  for (Decl* candidate : candidates) {
    if (Function* plain = candidate->try_as<Function>()) {
      if (!args && plain->instance && have_same_parameters(s, *plain, const_cast<Function&>(declared)) &&
          (plain->owner() ? is_eligible(s, *plain) : is_satisfied(s, *plain)))
        return plain;
    } else if (function_of(candidate)) {
      Template& templ = candidate->as<Template>();
      Function* match = deduce_for_type(s, templ, args, declared.type, declared.loc);
      const Template* better = match && best ? more_specialized(s, templ, *best_template, kWholeType) : &templ;
      is_ambiguous = match ? !better || (is_ambiguous && better != &templ) : is_ambiguous;
      if (!match || better != &templ) continue;
      best = match;
      best_template = &templ;
    }
  }
  if (is_ambiguous) return s.report(declared.loc, Diag::AmbiguousSpecialization, declared), nullptr;
  if (!best && !(declared.type->traits & kHasError)) report_no_match(s, declared, candidates);
  return best;
}

Function& make_declared_function(Sema& s, const Declaration& d) {
  const Declarator& declarator = d.declarator;
  const DeclaratorPart* part = d.declarator.function_part();
  const FunctionType& written = d.type->as<FunctionType>();
  const QualifiedName* id = declarator.id;
  const FunctionKind kind = id ? id->kind : FunctionKind::Ordinary;
  Context& parent =
      d.scope.is_local() || (d.spec.is_friend && !d.is_qualified()) ? enclosing_namespace(d.context) : d.context;
  const bool has_this = parent.is<Record>() && d.spec.storage != StorageClass::Static &&
                        kind != FunctionKind::DeductionGuide &&
                        !(kind == FunctionKind::Operator && id->op >= Operator::New);

  FunctionFlags flags = written.flags;
  flags.is_noexcept = false;
  if (s.language.year == 2011 && d.spec.is_constexpr && has_this && kind != FunctionKind::Constructor)
    flags.this_qualifiers |= kConst;
  const bool keeps_type = flags == written.flags && !written.noexcept_argument;
  const QualType type = keeps_type ? d.type : s.types.function(written.result, written.params, flags);
  Function& function = part ? s.make_decl<Function>(declarator.name, declarator.loc, &parent)
                            : make_function(s, declarator.name, type, parent, declarator.loc);
  if (part) {
    function.type = type;
    function.info = s.arena.make<FunctionInfo>();
    function.params = part->params;
    for (Variable* param : function.params) param->parent = &function;
    function.info->required_args = function.params.size();
    function.info->noexcept_condition = part->noexcept_condition;
    function.info->has_trailing_result = static_cast<bool>(part->type);
  }
  function.info->has_noexcept = part ? part->has_noexcept : written.flags.is_noexcept;
  function.info->is_override = declarator.is_override;
  const bool is_implied = !function.info->has_noexcept &&
                          (kind == FunctionKind::Destructor || (d.end == FunctionEnd::Default && d.is_in_class()));
  const bool is_deallocator =
      kind == FunctionKind::Operator && id->op >= Operator::Delete && !function.info->has_noexcept;
  const bool never_throws = is_deallocator || (part ? part->flags.is_noexcept : written.flags.is_noexcept);
  function.throws = is_implied || function.info->noexcept_condition ? Throws::Unresolved
                    : never_throws                                  ? Throws::Never
                                                                    : Throws::May;
  if (d.spec.attributes.has(Attr::NoThrow) || declarator.attributes.has(Attr::NoThrow)) function.throws = Throws::Never;

  function.function_kind = kind;
  if (kind == FunctionKind::Operator) function.op = id->op;
  function.access = d.access;
  function.has_this = has_this;
  function.is_constexpr = d.spec.is_constexpr;
  function.is_inline = d.spec.is_inline || d.spec.is_constexpr;
  function.is_extern_inline =
      d.spec.is_inline && (d.spec.attributes.has(Attr::GnuInline) || declarator.attributes.has(Attr::GnuInline));
  function.is_virtual = d.spec.is_virtual;
  function.is_explicit = d.spec.is_explicit;
  if (d.spec.explicit_condition) set_explicit_condition(function, d.spec.explicit_condition);
  function.is_consteval = d.spec.is_consteval && kind != FunctionKind::Destructor && function.op < Operator::New;
  function.info->constraints = add_constraint(s, declarator.requires_clause, nullptr);
  function.is_final = declarator.is_final;
  const bool is_static = parent.is<Namespace>() && d.spec.storage == StorageClass::Static;
  const bool is_main = &parent == s.global && function.name->text() == "main";
  function.has_c_linkage =
      is_main || (s.has_c_linkage && parent.is<Namespace>() && !is_static && !d.head && kind == FunctionKind::Ordinary);
  if (is_static || (is_in_unnamed_namespace(parent) && !function.has_c_linkage)) function.linkage = Linkage::Internal;
  if (is_main && (written.result != s.types.int_type() || is_static || function.is_inline))
    s.report(declarator.loc, Diag::BadMain);
  check_specifiers(s, function, d);
  return function;
}

void finish_new_function(Sema& s, Function& function, const Declaration& d) {
  if (!d.is_qualified()) check_signature(s, function, d.head);
  count_required_arguments(s, function);
  apply_ending(s, function, d, true);
}

namespace {

Function* declare_or_redeclare(Sema& s, Function& added, const Declaration& d) {
  const bool names_specialization = d.template_args() || d.is_instantiation() ||
                                    (!d.is_template() && d.spec.heads && d.spec.heads->list.back().params.empty());
  if (d.is_template() && d.template_args()) return s.report(added.loc, Diag::PartialFunctionSpecialization), nullptr;
  Decl& declared = d.is_template() ? declare_template(s, *d.head, added) : static_cast<Decl&>(added);
  if (added.function_kind == FunctionKind::DeductionGuide) {
    count_required_arguments(s, added);
    return declare_deduction_guide(s, declared, d), nullptr;
  }

  SmallVector<Binding*, 8> bindings;
  find_earlier(s, d, bindings);
  const auto candidates = [&] {
    SmallVector<Decl*, 8> decls;
    for (const Binding* binding : bindings) decls.push_back(binding->decl);
    return decls;
  };
  Function* function = nullptr;
  if (names_specialization) {
    function = declare_specialization(s, added, candidates(), d);
  } else {
    Binding* binding = find_redeclared(s, bindings, declared, d);
    Decl* earlier = binding ? binding->decl : added.has_c_linkage ? find_with_c_linkage(s, added.name) : nullptr;
    if (!earlier) {
      if (d.is_qualified()) return report_no_match(s, added, candidates()), nullptr;
      return check_only_functions(s, bindings, d) ? add_new_function(s, added, declared, d) : nullptr;
    }
    if (d.is_in_class() || !have_same_parameters(s, *earlier, declared))
      return report_redeclaration(s, *earlier, added.loc), nullptr;
    function = function_of(earlier);
    Instance* instance = earlier->is<Template>() && earlier->as<Template>().instance ? earlier->as<Template>().instance
                                                                                     : function->instance;
    if (instance && function->owner() && !function->owner()->is_templated &&
        instance->kind != InstanceKind::ExplicitSpecialization) {
      // A member, or member template, of one instance of its class.
      if (!d.spec.heads) return s.report(added.loc, Diag::SpecializationNeedsHead, function), nullptr;
      instance->kind = InstanceKind::ExplicitSpecialization;
      function->is_defined = false;
    }
    if (!merge_function(s, *function, added, d)) return nullptr;
    if (earlier->is<Template>()) merge_default_arguments(s, earlier->as<Template>().params, d.head->params);
    if (!d.is_qualified()) bind_in_namespace(s, d.scope, *earlier, binding, false);
  }
  if (!function) return nullptr;
  if (d.is_qualified() && function->owner() && d.end == FunctionEnd::Nothing && !d.spec.heads)
    s.report(added.loc, Diag::MemberRedeclaredOutside, function);
  apply_ending(s, *function, d, names_specialization && d.end == FunctionEnd::Delete);
  apply_symbol_attributes(s, *function, d.spec, d.declarator);
  if (d.end == FunctionEnd::Default) {
    define_as_defaulted(s, *function, false);
    if (!function->is_templated) note_deferred_definition(s, *function);
  }
  return function;
}

// A declaration in a block has only its own default arguments, which hold only there ([dcl.fct.default]p4). So its name
// is bound to a copy that has just those.
Function* declare_with_own_defaults(Sema& s, Function& added, const Declaration& d) {
  Function& local = *s.arena.make<Function>(added);
  local.info = s.arena.make<FunctionInfo>(*added.info);
  local.params = s.arena.copy(added.params);
  for (Variable*& param : local.params) {
    Variable& plain = *std::exchange(param, s.arena.make<Variable>(*param));
    param->parent = &local;
    plain.deferred = nullptr;
  }
  Function* function = declare_or_redeclare(s, added, d);
  if (!function) return nullptr;
  if (function->info->stands_for) return merge_parameters(s, *function, local, false), function;
  const auto has_default = [](const Variable* param) { return has_default_argument(*param); };
  if (std::ranges::none_of(local.params, has_default) && std::ranges::none_of(function->params, has_default))
    return function;
  local.info->stands_for = function;
  count_required_arguments(s, local);
  for (Binding& binding : ScopeBindings(d.scope, added.name)) {
    if (binding.decl == function) binding.decl = &local;
  }
  return &local;
}

}  // namespace

Function* declare_cxx_function(Sema& s, const Declaration& d) {
  Function& added = make_declared_function(s, d);
  if (lacks_its_class(added, d) || has_unwanted_parameters(added)) return nullptr;
  const bool is_in_block = d.scope.is_local() && d.end == FunctionEnd::Nothing && !d.head;
  return is_in_block ? declare_with_own_defaults(s, added, d) : declare_or_redeclare(s, added, d);
}

void declare_cxx_parameter(Sema& s, const DeclSpec& spec, const Declarator& declarator,
                           SmallVector<Variable*, 8>& params) {
  Variable& param = declare_parameter(s, spec, declarator);
  if (declarator.id) s.report(declarator.loc, Diag::OnlyForFunctions, declarator.name);
  const auto add = [&](Variable& added, QualType type) {
    added.type = type;
    added.discriminator = params.size();
    params.push_back(&added);
  };
  if (!declarator.is_pack) return add(param, param.type);
  ArgList types;
  expand_pack(s, param.type, types, declarator.loc);
  if (types.size() == 1 && types[0]->kind == TypeKind::Expansion) return add(param, types[0]);

  const u32 first = params.size();
  for (const QualType type : types) add(*s.nodes.make<Variable>(param), s.types.decay(type));
  if (!param.name) return;
  ParamPack& pack = s.make_decl<ParamPack>(param.name, param.loc, s.context());
  pack.elements = s.nodes.copy(std::span(params).subspan(first));
  s.scope->newest->decl = &pack;
}

}  // namespace quern
