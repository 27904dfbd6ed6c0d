// Deducing a type from an initializer: auto, decltype(auto) and the arguments of a class template.
#include "diag/templates_diags.h"
#include "front/sema/classes/classes.h"
#include "front/sema/cxx/members.h"
#include "front/sema/overload/overloads.h"
#include "front/sema/templates/constraints.h"
#include "front/sema/templates/deducer.h"

namespace quern {

namespace {

// `template<class T>`, for deducing what `auto` stands for.
const Template& invented_template(Sema& s) {
  Template*& invented = template_state(s).invented_template;
  if (invented) return *invented;
  const std::span<TemplateParam*> params = s.arena.make_array<TemplateParam*>(1);
  params[0] = &s.make_decl<TemplateParam>(s.names.intern("auto"), {}, s.global);
  params[0]->arg = s.types.parameter(ParameterKind::Type, 0, 0, false);
  return *(invented = &make_unchecked_template(s, params, 0, s.make_decl<Typedef>(nullptr, {}, s.global)));
}

QualType replace_auto(Sema& s, QualType declared, QualType replacement, SourceLoc loc) {
  Substituter substituter(s, {}, loc);
  substituter.replace_auto(replacement);
  return substituter.type(declared);
}

bool meets_constraint(Sema& s, QualType declared, QualType deduced, SourceLoc loc) {
  while (declared->kind != TypeKind::Auto)
    declared = declared->is_function() ? declared->as<FunctionType>().result : declared.pointee();
  const QualType constraint = declared->as<AutoType>().constraint;
  return !constraint || has_error(deduced) || require_satisfied(s, constraint, deduced, loc);
}

QualType deduce_auto(Sema& s, QualType declared, Expr* value, SourceLoc loc) {
  const bool is_list = value->kind == ExprKind::Braces;
  if (declared->kind == TypeKind::Auto && !is_list && value->kind != ExprKind::Overloads) {
    const QualType deduced = s.types.decay(value->type).unqualified();
    return meets_constraint(s, declared, deduced, loc) ? deduced.with(declared.qualifiers()) : s.types.error();
  }
  const Template& invented = invented_template(s);
  const auto with_element = [&](QualType element) {
    return replace_auto(s, declared, is_list ? initializer_list_of(s, element, loc) : element, loc);
  };
  const QualType p = with_element(invented.params[0]->arg);
  if (has_error(p)) return p;
  Deducer deducer(s, invented, loc);
  if (deducer.match_argument(p, value) && deducer.deduced()[0])
    return meets_constraint(s, declared, deducer.deduced()[0], loc) ? with_element(deducer.deduced()[0])
                                                                    : s.types.error();
  return is_list ? s.type_error(loc, Diag::PlaceholderNotFromList, declared)
                 : s.type_error(loc, Diag::PlaceholderMismatch, declared, value->type);
}

void register_guide(Sema& s, Template& templ, Decl& guide) {
  templ.info->guides = s.arena.make<TemplateInfo::Guide>(&guide, templ.info->guides);
}

// Makes the guides that stand for a class template's constructors ([over.match.class.deduct]).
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
    if (!pattern.is_complete || !pattern.info->declares_constructor) add_plain({}, GuideKind::Constructor);
    add_plain({&result_, 1}, GuideKind::Copy);
  }

 private:
  // `levels` gives the parameters that the constraints mention in terms of the guide's.
  void add(Function& guide, std::span<TemplateParam*> params, GuideKind kind, Levels levels,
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
    register_guide(s_, templ_, made);
  }

  void add_plain(std::span<const QualType> params, GuideKind kind) {
    add(make_function(s_, templ_.name, s_.types.function(result_, params), *templ_.parent, templ_.loc), templ_.params,
        kind, extend_levels(s_, origin_.levels, own_arguments(s_, templ_.params)));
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
    add(*guide, s_.arena.copy(params), described ? GuideKind::ConstructorTemplate : GuideKind::Constructor, levels,
        described ? described->info->constraints : constructor.info->constraints);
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

template <class IsWanted>
Selection select_guide(Sema& s, Template& templ, std::span<Expr*> args, SourceLoc loc, IsWanted is_wanted) {
  Lookup guides;
  for (const TemplateInfo::Guide* guide = templ.info->guides; guide; guide = guide->next) {
    if (is_wanted(*function_of(guide->decl))) guides.found.push_back({guide->decl, Access::Public});
  }
  return guides.empty() ? Selection() : select_function(s, *make_overloads(s, guides, templ.name, loc), args);
}

QualType deduce_class(Sema& s, Template& templ, const Initializer& init, SourceLoc loc) {
  const auto refuse = [&](const char* why) { return s.type_error(loc, Diag::ClassArgumentsNotDeduced, templ, why); };
  if (!templ.pattern->is<Record>()) return refuse("it is not a class template");
  if (!std::exchange(templ.info->has_implicit_guides, true)) GuideMaker(s, templ).add_all();
  const bool is_list =
      init.style != InitStyle::Direct && init.args.size() == 1 && init.args[0]->kind == ExprKind::Braces;
  const std::span<Expr*> args = is_list ? init.args[0]->as<BracesExpr>().items : init.args;
  const bool is_copy =
      args.size() == 1 && args[0]->type->is_record() && is_specialization_of(s, *args[0]->type.record(), templ);
  Selection selection;
  if (is_list && !args.empty() && !is_copy) {
    selection = select_guide(s, templ, init.args, loc, [&](const Function& guide) {
      return !guide.params.empty() &&
             initializer_list_element(s, strip_aliases(s, guide.signature().params[0].non_reference()).unqualified());
    });
  }
  if (selection.outcome == Selection::Outcome::NoViable) {
    selection = select_guide(s, templ, args, loc, [&](const Function& guide) {
      return !guide.is_explicit || init.style != InitStyle::Copy || is_list;
    });
  }
  if (selection.outcome == Selection::Outcome::NoViable) return refuse("no constructor or deduction guide takes it");
  if (selection.outcome == Selection::Outcome::Ambiguous)
    return refuse("several constructors or deduction guides fit equally well");
  if (selection.function->is_explicit && init.style == InitStyle::Copy)
    return refuse("the one that fits best is explicit");
  return selection.function->signature().result;
}

}  // namespace

QualType deduce_placeholder(Sema& s, QualType declared, const Initializer& init, SourceLoc loc) {
  if (std::any_of(init.args.begin(), init.args.end(), [](const Expr* arg) { return arg->is_error(); }))
    return s.types.error();
  if (declared->is_dependent() || init.is_dependent()) return s.types.basic(TypeKind::Unknown);
  const auto* placeholder = declared->try_as<AutoType>();
  if (placeholder && placeholder->deduced_template) {
    return requalify(deduce_class(s, *placeholder->deduced_template->as<TemplateNameType>().decl, init, loc),
                     declared.qualifiers());
  }
  const std::span<Expr*> args = init.style == InitStyle::DirectList ? init.args[0]->as<BracesExpr>().items : init.args;
  const bool may_be_list = init.style == InitStyle::Copy && !(placeholder && placeholder->is_decltype);
  if (args.size() != 1 || (args[0]->kind == ExprKind::Braces && !may_be_list))
    return s.type_error(loc, Diag::PlaceholderNeedsOneValue, declared);
  if (placeholder && placeholder->is_decltype) {
    const QualType deduced = build_decltype(s, args[0]);
    return meets_constraint(s, declared, deduced, loc) ? deduced : s.types.error();
  }
  Expr* value = placeholder ? resolve_lone_function(s, args[0]) : args[0];
  return value->is_error() ? s.types.error() : deduce_auto(s, declared, value, loc);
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
