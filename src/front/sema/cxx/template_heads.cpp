// Template parameter lists, and which part of a declaration each belongs to.
#include "diag/cxx_diags.h"
#include "diag/templates_diags.h"
#include "front/sema/classes/classes.h"
#include "front/sema/cxx/declarations.h"
#include "front/sema/cxx/state.h"
#include "front/sema/cxx/statements.h"
#include "front/sema/templates/constraints.h"
#include "front/sema/templates/templates.h"

namespace quern {

namespace {

// Whether naming the class in a qualifier takes a `template<...>`.
bool takes_head(const Record& record) {
  if (record.is_templated) return record.info->described_template != nullptr;
  return record.instance && record.instance->primary && record.instance->kind != InstanceKind::ExplicitSpecialization;
}

Decl* find_declared_member(Sema& s, const DependentNameType& name) {
  Context* outer = resolve_declared_qualifier(s, {nullptr, name.qualifier});
  Lookup lookup;
  if (outer) lookup_qualified(s, *outer, name.name, lookup, LookupKind::Qualifier);
  return lookup.single();
}

}  // namespace

TemplateParam& declare_template_param(Sema& s, ParameterKind kind, Name* name, QualType value_type, bool is_pack,
                                      u32 index, SourceLoc loc) {
  TemplateParam& param = s.make_decl<TemplateParam>(name, loc, s.context());
  param.parameter_kind = kind;
  param.is_pack = is_pack;
  param.value_type = value_type;
  param.arg = s.types.parameter(kind, s.template_depth - 1, index, is_pack);
  if (!name) return param;
  if (const Binding* earlier = name->local ? find_in_scope(*s.scope, name, false) : nullptr)
    report_redeclaration(s, *earlier->decl, loc);
  bind(s, *s.scope, param);
  return param;
}

Context* resolve_declared_qualifier(Sema& s, const Qualifier& qualifier) {
  if (qualifier.context || !qualifier.is_dependent()) return qualifier.context;
  QualType type = qualifier.type;
  if (type->is_record()) return type.record();
  if (const auto* name = type->try_as<DependentNameType>()) {
    Decl* member = find_declared_member(s, *name);
    const QualType named = member ? type_of_decl(s, *member) : QualType();
    return !named || named == type ? nullptr
           : member->is<Tag>()     ? &member->as<Tag>()
                                   : resolve_declared_qualifier(s, {named.record(), named});
  }
  const auto* specialization = type->try_as<SpecializationType>();
  if (!specialization) return nullptr;
  if (const auto* name = specialization->name->try_as<DependentNameType>()) {
    Decl* member = find_declared_member(s, *name);
    if (!member || !member->is<Template>()) return nullptr;
    type = specialize_type(s, s.types.template_name(&member->as<Template>()), specialization->args, member->loc);
  }
  return find_pattern(s, type);
}

const TemplateHead* own_head(const TemplateHeads* heads, const Context* qualifier) {
  if (!heads) return nullptr;
  u32 taken = 0;
  for (; qualifier && qualifier->is<Record>(); qualifier = qualifier->parent)
    taken += takes_head(qualifier->as<Record>());
  return heads->list.size() > taken ? &heads->list.back() : nullptr;
}

bool have_same_kinds(std::span<TemplateParam* const> a, std::span<TemplateParam* const> b) {
  return std::equal(a.begin(), a.end(), b.begin(), b.end(), [](const TemplateParam* x, const TemplateParam* y) {
    return x->parameter_kind == y->parameter_kind && x->is_pack == y->is_pack;
  });
}

bool check_heads(Sema& s, const TemplateHeads* heads, const Context* qualifier, SourceLoc loc) {
  std::span<const TemplateHead> list = heads ? std::span(heads->list) : std::span<const TemplateHead>();
  const TemplateHead* own = own_head(heads, qualifier);
  if (own) list = list.first(list.size() - 1);
  bool fits = true;
  for (; fits && qualifier && qualifier->is<Record>(); qualifier = qualifier->parent) {
    const Template* templ = qualifier->as<Record>().info->described_template;
    if (!templ) continue;
    fits = !list.empty() && have_same_kinds(list.back().params, templ->params) && !(own && own->params.empty());
    if (fits) list = list.first(list.size() - 1);
  }
  fits &= std::all_of(list.begin(), list.end(), [](const TemplateHead& head) { return head.params.empty(); });
  if (!fits) s.report(loc, Diag::HeadsDoNotMatch);
  return fits;
}

void enter_declared_context(Sema& s, Context& context, const TemplateHeads* heads) {
  SmallVector<Record*, 4> classes;
  for (Context* at = &context; at->is<Record>(); at = at->parent) classes.push_back(&at->as<Record>());
  const std::span<const TemplateHead> list = heads ? std::span(heads->list) : std::span<const TemplateHead>();
  Context& outermost = classes.empty() ? context : *classes.back()->parent;
  Scope* scope = outermost.is<Function>() ? &declaration_scope(s) : scope_of(s, outermost);
  const TemplateHead* next = list.data();
  const auto add_head = [&] {
    next->scope->context = scope->context;
    next->scope->parent = scope;
    scope = next++->scope;
  };
  while (!classes.empty()) {
    Record* record = classes.pop_back();
    if (takes_head(*record) && next != list.data() + list.size()) add_head();
    scope = s.nodes.make<Scope>(scope, record);
    scope->kind = ScopeKind::Class;
  }
  while (next != list.data() + list.size()) add_head();
  s.scope = scope;
}

void merge_default_arguments(Sema& s, std::span<TemplateParam*> earlier, std::span<TemplateParam*> added) {
  for (std::size_t i = 0; i < std::min(earlier.size(), added.size()); ++i) {
    TemplateArg &kept = earlier[i]->default_arg, &given = added[i]->default_arg;
    if (kept && given) s.report(added[i]->loc, Diag::DefaultArgumentAgain);
    kept = given = kept ? kept : given;
  }
}

void request_instantiation(Sema& s, Decl& decl, Instance& instance, const TemplateHeads& heads, SourceLoc loc) {
  if (instance.kind == InstanceKind::ExplicitSpecialization) return;
  if (instance.kind == InstanceKind::ExplicitInstantiation) {
    // A member may have been instantiated with its class.
    if (heads.instantiation == instance.kind && instance.primary) s.report(loc, Diag::InstantiatedTwice, decl);
    return;
  }
  instance.kind = *heads.instantiation;
  instantiate_explicitly(s, decl, loc);
}

const Constraint* constraints_of(Sema& s, const TemplateHead& head) {
  return head_constraints(s, head.params, head.requires_clause);
}

Variable* declare_concept(Sema& s, const TemplateHeads& heads, Name* name, SourceLoc loc) {
  Scope& scope = declaration_scope(s);
  if (scope.kind != ScopeKind::Namespace || heads.list.size() != 1 || heads.list[0].params.empty() ||
      constraints_of(s, heads.list[0])) {
    return s.report(loc, Diag::ConceptIsMisplaced), nullptr;
  }
  if (!check_name_is_free(s, scope, name, loc)) return nullptr;
  Variable& pattern = s.make_decl<Variable>(name, loc, scope.context);
  pattern.type = s.types.bool_type().with(kConst);
  pattern.storage = Storage::Static;
  pattern.is_defined = true;
  Template& templ = declare_template(s, heads.list[0], pattern);
  templ.is_concept = true;
  add_to_scope(s, scope, templ);
  return &pattern;
}

Template& declare_template(Sema& s, const TemplateHead& head, Decl& pattern) {
  pattern.is_templated = true;
  Function* function = pattern.try_as<Function>();
  const Constraint* trailing = function ? std::exchange(function->info->constraints, nullptr) : nullptr;
  Template& templ = make_template(s, head.params, head.depth, pattern,
                                  head_constraints(s, head.params, head.requires_clause, trailing));
  templ.access = pattern.access;
  templ.is_templated = head.depth != 0;
  return templ;
}

}  // namespace quern
