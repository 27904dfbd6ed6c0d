// Deducing the arguments of a class or alias template from an initializer ([over.match.class.deduct]).
#include "diag/templates_diags.h"
#include "front/sema/classes/classes.h"
#include "front/sema/cxx/members.h"
#include "front/sema/overload/overloads.h"
#include "front/sema/templates/constraints.h"
#include "front/sema/templates/deducer.h"

namespace quern {

namespace {

void register_guide(Sema& s, Template& templ, Decl& guide) {
  templ.info->guides = s.arena.make<TemplateInfo::Guide>(&guide, templ.info->guides);
}

using Guides = SmallVector<Decl*, 16>;

// Makes the guides that stand for a class template's constructors.
class GuideMaker {
 public:
  GuideMaker(Sema& s, Template& templ)
      : s_(s), templ_(templ), origin_(primary_pattern(templ)), result_(templ.pattern->as<Record>().type) {}

  void add_all() {
    const Record& pattern = origin_.pattern->as<Record>();
    if (pattern.is_complete) {
      for (Decl* member : pattern.info->members) {
        const Function* function = function_of(member);
        if (function && function->function_kind == FunctionKind::Constructor) add_for_constructor(*function);
      }
    }
    if (!pattern.is_complete || !pattern.info->declares_constructor)
      register_guide(s_, templ_, make_plain({}, GuideKind::Constructor));
    register_guide(s_, templ_, make_plain({&result_, 1}, GuideKind::Copy));
  }

  // The one that takes the items as the elements of an aggregate; null if the class is none or they do not fit.
  Template* make_for_aggregate(std::span<Expr*> items, const BracesExpr* list) {
    const Record& pattern = origin_.pattern->as<Record>();
    const ClassInfo& info = *pattern.info;
    if (!pattern.is_complete || info.declares_constructor || info.has_non_public_field || items.empty()) return nullptr;
    ArgList params;
    if (list && !list->designators.empty()) {
      for (const std::span<const BracesExpr::Designator> path : list->designators) {
        const Binding* member = path.size() == 1 && path[0].field ? member_bindings(pattern, path[0].field) : nullptr;
        if (!member || !member->decl->is<Field>()) return nullptr;
        add_element(member->decl->as<Field>().type, items, false, params);
      }
    } else {
      add_elements(pattern, items, list != nullptr, params);
    }
    if (!items.empty()) return nullptr;

    const Attempt attempt(s_, nullptr);
    Substituter substituter(s_, class_levels(), templ_.loc);
    substituter.expand_aliases(Substituter::Aliases::Members);
    ArgList types;
    if (!substituter.append_all(params, types) || attempt.failed()) return nullptr;
    for (QualType& type : types) type = type.unqualified();
    return &make_plain(types, GuideKind::Constructor);
  }

 private:
  // `levels` gives the parameters that the constraints mention in terms of the guide's.
  Template& make(Function& guide, std::span<TemplateParam*> params, GuideKind kind, Levels levels,
                 const Constraint* own = nullptr) {
    levels = s_.arena.copy(levels);
    const Constraint* constraints =
        with_arguments(s_, templ_.info->constraints, levels, true, with_arguments(s_, own, levels, true));
    guide.info->constraints = nullptr;
    guide.name = templ_.name;
    guide.function_kind = FunctionKind::DeductionGuide;
    guide.has_this = guide.is_defaulted = false;
    guide.is_implicit = true;
    guide.access = Access::Public;
    Template& made = make_unchecked_template(s_, params, 0, guide, constraints);
    made.info->guide_kind = kind;
    made.info->class_param_count = templ_.params.size();
    return made;
  }

  Levels class_levels() const { return extend_levels(s_, origin_.levels, own_arguments(s_, templ_.params)); }

  Template& make_plain(std::span<const QualType> params, GuideKind kind) {
    return make(make_function(s_, templ_.name, s_.types.function(result_, params), *templ_.parent, templ_.loc),
                templ_.params, kind, class_levels());
  }

  // These take from the front of `items`, and add a parameter for each.
  void add_element(QualType type, std::span<Expr*>& items, bool elides, ArgList& params) {
    const Expr& item = *items[0];
    const bool is_whole = item.kind == ExprKind::Braces || (type->is_array() && item.kind == ExprKind::Bytes);
    if (elides && !is_whole && is_array_with(type, ArrayBound::Fixed)) {
      for (u64 left = type->as<ArrayType>().count; left != 0 && !items.empty(); --left)
        add_element(type.element(), items, true, params);
      return;
    }
    if (elides && !is_whole && !type->is_dependent() && type->is_record() && is_aggregate(s_, type) &&
        !is_implicitly_convertible(s_, items[0], type))
      return add_elements(*type.record(), items, true, params);
    if (type->is_array())
      type = item.kind == ExprKind::Braces ? s_.types.rvalue_reference_to(type)
                                           : s_.types.lvalue_reference_to(type.with(kConst));
    params.push_back(type);
    items = items.subspan(1);
  }

  void add_elements(const Record& record, std::span<Expr*>& items, bool elides, ArgList& params) {
    for (const Base& base : record.bases) {
      if (!is_expansion(base.type)) {
        if (!items.empty()) add_element(base.type, items, elides, params);
      } else if (&base == &record.bases.back() && record.fields.empty()) {
        params.push_back(base.type);
        items = {};
      }
    }
    for (const Field* field : record.fields) {
      if (!items.empty() && (field->name || !field->is_bit_field)) add_element(field->type, items, elides, params);
    }
  }

  // The parameters of a constructor template are numbered on from those of the class.
  void add_for_constructor(const Function& constructor) {
    const Template* described = constructor.info->described_template;
    const std::span<TemplateParam*> own = described ? described->params : std::span<TemplateParam*>();
    SmallVector<TemplateParam*, 8> params(templ_.params);
    for (const TemplateParam* param : own) {
      const u32 index = params.size();
      params.push_back(s_.arena.make<TemplateParam>(*param))->arg =
          s_.types.parameter(param->parameter_kind, 0, index, param->is_pack);
    }
    const std::span<TemplateParam*> added = std::span(params).subspan(templ_.params.size());
    SmallVector<TemplateArgs, 4> levels(origin_.levels);
    levels.push_back(own_arguments(s_, templ_.params));
    levels.push_back(own_arguments(s_, added));

    const Attempt attempt(s_, nullptr);
    Substituter substituter(s_, levels, constructor.loc);
    substituter.expand_aliases(Substituter::Aliases::Members);
    for (TemplateParam* param : added) {
      param->value_type = substituter.type(param->value_type);
      param->default_arg = substituter.type(param->default_arg);
    }
    Function* guide = substitute_function(s_, constructor, *templ_.parent, substituter);
    if (!guide || attempt.failed()) return;
    guide->type = s_.types.function(result_, guide->signature().params, guide->signature().flags);
    const GuideKind kind = described ? GuideKind::ConstructorTemplate : GuideKind::Constructor;
    const Constraint* constraints = described ? described->info->constraints : constructor.info->constraints;
    register_guide(s_, templ_, make(*guide, s_.arena.copy(params), kind, levels, constraints));
  }

  Sema& s_;
  Template& templ_;
  ChosenPattern origin_;
  QualType result_;
};

bool is_specialization_of(Sema& s, Record& record, const Template& templ) {
  if (record.instance && record.instance->primary == &templ) return true;
  return std::any_of(record.bases.begin(), record.bases.end(),
                     [&](const Base& base) { return is_specialization_of(s, base.record(), templ); });
}

// A guide of the class that `alias` stands for, with what the alias says about the class's arguments put into it. Null
// if that fails.
Decl* guide_through_alias(Sema& s, Template& alias, QualType aliased, Decl& guide) {
  Template* general = guide.try_as<Template>();
  if (!general) return &guide;
  const Attempt attempt(s, nullptr);
  const Function& pattern = general->pattern->as<Function>();
  Deducer deducer(s, *general, alias.loc);
  const bool is_matched = deducer.match(pattern.signature().result, aliased);

  SmallVector<TemplateParam*, 8> params(alias.params);
  u32 class_param_count = params.size();
  ArgList mapping;
  for (u32 index = 0; index < general->params.size(); ++index) {
    if (const TemplateArg known = is_matched ? deducer.deduced()[index] : TemplateArg()) {
      mapping.push_back(known);
      continue;
    }
    TemplateParam& kept = *s.arena.make<TemplateParam>(*general->params[index]);
    kept.arg = s.types.parameter(kept.parameter_kind, 0, params.size(), kept.is_pack);
    mapping.push_back(own_arguments(s, {&params.push_back(&kept), 1})->elements[0]);
    class_param_count += index < general->info->class_param_count;
  }
  Substituter substituter(s, *general, mapping, alias.loc);
  for (TemplateParam* kept : std::span(params).subspan(alias.params.size())) {
    kept->value_type = substituter.type(kept->value_type);
    kept->default_arg = substituter.type(kept->default_arg);
  }
  SmallVector<const Constraint*, 4> written;
  for (const Constraint* constraint = general->info->constraints; constraint; constraint = constraint->next)
    written.push_back(constraint);
  const Constraint* constraints =
      with_arguments(s, alias.info->constraints, extend_levels(s, {}, own_arguments(s, alias.params)), true);
  while (!written.empty()) {
    const Constraint& last = *written.pop_back();
    SmallVector<TemplateArgs, 4> levels(last.outer);
    if (!last.is_mapped) levels.push_back(own_arguments(s, general->params));
    for (TemplateArgs& level : levels) {
      const TemplateArg made = substituter.type(level);
      if (has_error(made)) return nullptr;
      level = &made->as<PackType>();
    }
    constraints = s.arena.make<Constraint>(last.expr, s.arena.copy(levels), true, constraints);
  }
  Function* function = substitute_function(s, pattern, *pattern.parent, substituter);
  if (!function || attempt.failed()) return nullptr;
  Template& made = make_unchecked_template(s, s.arena.copy(params), 0, *function, constraints);
  made.info->guide_kind = general->info->guide_kind;
  made.info->class_param_count = class_param_count;
  return &made;
}

// The class template behind an alias, or null.
Template* aliased_class(Sema& s, const Template& alias, QualType& aliased) {
  aliased = strip_aliases(s, alias.pattern->as<Typedef>().type).unqualified();
  Template* templ = specialized_template(aliased);
  return templ && templ->pattern->is<Record>() ? templ : nullptr;
}

Guides guides_of(Sema& s, Template& templ, std::span<Expr*> items, const BracesExpr* list) {
  if (!std::exchange(templ.info->has_implicit_guides, true)) GuideMaker(s, templ).add_all();
  Guides guides;
  for (const TemplateInfo::Guide* guide = templ.info->guides; guide; guide = guide->next) guides.push_back(guide->decl);
  const bool has_written =
      std::any_of(guides.begin(), guides.end(), [](Decl* guide) { return !function_of(guide)->is_implicit; });
  if (has_written || s.language.year < 2020) return guides;
  if (Template* aggregate = GuideMaker(s, templ).make_for_aggregate(items, list)) guides.push_back(aggregate);
  return guides;
}

template <class IsWanted>
Selection select_guide(Sema& s, const Guides& guides, std::span<Expr*> args, SourceLoc loc, IsWanted is_wanted) {
  Lookup wanted;
  for (Decl* guide : guides) {
    if (guide && is_wanted(*function_of(guide))) wanted.found.push_back({guide, Access::Public});
  }
  return wanted.empty() ? Selection()
                        : select_function(s, *make_overloads(s, wanted, wanted.found[0].decl->name, loc), args);
}

}  // namespace

QualType deduce_class_arguments(Sema& s, Template& named, const Initializer& init, SourceLoc loc) {
  const auto refuse = [&](const char* why) { return s.type_error(loc, Diag::ClassArgumentsNotDeduced, named, why); };
  QualType aliased;
  Template* found = named.pattern->is<Typedef>() && s.language.year >= 2020 ? aliased_class(s, named, aliased) : &named;
  if (!found || !found->pattern->is<Record>()) return refuse("it is not a class template");
  Template& templ = *found;
  const bool is_list =
      init.style != InitStyle::Direct && init.args.size() == 1 && init.args[0]->kind == ExprKind::Braces;
  const std::span<Expr*> args = is_list ? init.args[0]->as<BracesExpr>().items : init.args;
  const bool is_copy =
      args.size() == 1 && args[0]->type->is_record() && is_specialization_of(s, *args[0]->type.record(), templ);
  Guides guides = guides_of(s, templ, args, is_list ? &init.args[0]->as<BracesExpr>() : nullptr);
  if (aliased) {
    for (Decl*& guide : guides) guide = guide_through_alias(s, named, aliased, *guide);
  }
  Selection selection;
  if (is_list && !args.empty() && !is_copy) {
    selection = select_guide(s, guides, init.args, loc, [&](const Function& guide) {
      return !guide.params.empty() &&
             initializer_list_element(s, strip_aliases(s, guide.signature().params[0].non_reference()).unqualified());
    });
  }
  if (selection.outcome == Selection::Outcome::NoViable) {
    selection = select_guide(s, guides, args, loc, [&](const Function& guide) {
      return !guide.is_explicit || init.style != InitStyle::Copy || is_list;
    });
  }
  if (selection.outcome == Selection::Outcome::NoViable) return refuse("no constructor or deduction guide takes it");
  if (selection.outcome == Selection::Outcome::Ambiguous)
    return refuse("several constructors or deduction guides fit equally well");
  if (selection.function->is_explicit && init.style == InitStyle::Copy)
    return refuse("the one that fits best is explicit");
  const QualType result = selection.function->signature().result;
  if (aliased && !Deducer(s, named, loc).match(aliased, result))
    return refuse("what it gives is not what the alias stands for");
  return result;
}

void add_deduction_guide(Sema& s, Template& class_template, Decl& guide) {
  const Function& function = *function_of(&guide);
  const QualType result = function.signature().result;
  if (has_error(result)) return;
  const Record* record = result.record();
  const auto* dependent = strip_aliases(s, result)->try_as<SpecializationType>();
  const bool is_own = record ? record->instance && record->instance->primary == &class_template
                             : dependent && dependent->name == s.types.template_name(&class_template);
  if (!is_own) return void(s.report(guide.loc, Diag::GuideHasWrongResult, class_template, result));
  if (guide.parent != class_template.parent) return void(s.report(guide.loc, Diag::GuideIsElsewhere, class_template));
  if (function.is_defined || function.is_constexpr) s.report(guide.loc, Diag::GuideIsMoreThanDeclared);
  register_guide(s, class_template, guide);
}

}  // namespace quern
