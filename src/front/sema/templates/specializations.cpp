// Partial specializations of class and variable templates, and the choice among them.
#include "ast/type_printer.h"
#include "diag/templates_diags.h"
#include "front/sema/cxx/declarations.h"
#include "front/sema/templates/constraints.h"
#include "front/sema/templates/deducer.h"

namespace quern {

namespace {

void append_partial(Template& primary, Template& partial) {
  TemplateInfo& info = *primary.info;
  (info.last_partial ? info.last_partial->info->next_partial : info.first_partial) = &partial;
  info.last_partial = &partial;
}

bool follows_its_pattern(const Template& templ) {
  return templ.instance && templ.instance->kind != InstanceKind::ExplicitSpecialization;
}

// A member template of an instantiated class has the partial specializations of its pattern, whenever those came.
void inherit_partials(Sema& s, Template& templ) {
  const Template* origin = templ.instance->pattern->try_as<Template>();
  TemplateInfo& info = *templ.info;
  while (Template* next = info.last_inherited ? info.last_inherited->info->next_partial : origin->info->first_partial) {
    info.last_inherited = next;
    const FreshPosition fresh(s);
    s.access_context = templ.parent;
    Substituter substituter(s, templ.instance->levels, next->loc);
    ArgList written;
    bool is_open = false;
    if (!substituter.append_all(next->info->specialized_args->elements, written)) continue;
    const TemplateArgs args = convert_arguments(s, templ, written, is_open, next->loc);
    if (!args) continue;
    Template& partial = *s.arena.make<Template>(*next);
    partial.depth = 0;
    partial.params = substitute_params(s, next->params, substituter);
    partial.info = s.arena.make<TemplateInfo>(TemplateInfo{.specialized_args = args});
    partial.info->constraints = with_arguments(s, next->info->constraints, templ.instance->levels);
    partial.instance = templ.instance;
    append_partial(templ, partial);
  }
}

// The arguments of `partial` that make it `primary<args>`, or null.
TemplateArgs match_partial(Sema& s, const Template& primary, Template& partial, TemplateArgs args, const ArgList& flat,
                           Decl& rights, SourceLoc loc) {
  const Attempt attempt(s, &rights);
  Deducer deducer(s, partial, loc);
  ArgList patterns;
  flatten(partial.info->specialized_args->elements, patterns);
  if (!deducer.match_lists(patterns, flat)) return nullptr;
  const TemplateArgs deduced = deducer.finish(false);
  if (!deduced || attempt.failed()) return nullptr;
  if (partial.info->constraints && !is_satisfied(s, partial, deduced, loc)) return nullptr;
  if (deducer.is_exact()) return deduced;
  ArgList written;
  bool is_open = false;
  if (!Substituter(s, partial, deduced->elements, loc).append_all(patterns, written)) return nullptr;
  return convert_arguments(s, primary, written, is_open, loc) == args && !attempt.failed() ? deduced : nullptr;
}

bool is_constrained_like_open_head(Sema& s, const Template& partial) {
  const TemplateHeads* heads = s.cxx_state->open_heads;
  return heads && std::any_of(heads->list.begin(), heads->list.end(), [&](const TemplateHead& head) {
           const Constraint* written = head.depth == partial.depth ? constraints_of(s, head) : nullptr;
           return (written || partial.info->constraints) &&
                  have_same_constraints(s, written, partial.info->constraints);
         });
}

bool check_deducible(Sema& s, const Template& partial) {
  const SmallVector<u32, 8> deducible =
      Deducer(s, partial, partial.loc).parameters_in(partial.info->specialized_args, true);
  for (u32 index = 0; index < partial.params.size(); ++index) {
    if (contains(deducible, index)) continue;
    s.report(partial.params[index]->loc, Diag::PartialNotDeducible, index + 1);
    return false;
  }
  return true;
}

}  // namespace

Decl* add_partial_specialization(Sema& s, Template& primary, std::span<TemplateParam*> params, u32 depth,
                                 const Constraint* constraints, TemplateArgs written, Decl& pattern, SourceLoc loc) {
  if (!written->elements.empty() && std::any_of(written->elements.begin(), written->elements.end() - 1, is_expansion))
    return s.report(loc, Diag::PackIsNotLast), nullptr;
  if (!check_packs_expanded(s, written->traits, loc)) return nullptr;
  bool is_open = false;
  TemplateArgs args = convert_arguments(s, primary, written->elements, is_open, loc);
  if (is_open) args = written;
  if (!args) return nullptr;
  if (args == own_arguments(s, primary.params) && are_equivalent(s, params, primary.params) &&
      !is_more_constrained(s, constraints, primary.info->constraints)) {
    return s.report(loc, Diag::PartialIsPrimary, primary), nullptr;
  }
  for (Template* earlier = primary.info->first_partial; earlier; earlier = earlier->info->next_partial) {
    if (!earlier->instance && are_equivalent(s, earlier->params, params) &&
        are_equivalent(s, earlier->info->specialized_args, args) &&
        have_same_constraints(s, earlier->info->constraints, constraints))
      return earlier->pattern;
  }
  Template& partial = make_unchecked_template(s, params, depth, pattern, constraints);
  partial.info->specialized_args = args;
  if (Record* record = pattern.try_as<Record>())
    record->type = s.types.specialization(s.types.template_name(&primary), args, !is_open);
  if (check_deducible(s, partial)) append_partial(primary, partial);
  return &pattern;
}

Record* find_pattern(Sema& s, QualType dependent) {
  const auto* type = strip_aliases(s, dependent)->try_as<SpecializationType>();
  const Template* templ = specialized_template(type);
  Record* primary = templ ? templ->pattern->try_as<Record>() : nullptr;
  if (!primary) return nullptr;
  Record* found = are_equivalent(s, primary->type, type) ? primary : nullptr;
  for (const Template* partial = templ->info->first_partial; partial; partial = partial->info->next_partial) {
    if (partial->instance || (found && !is_constrained_like_open_head(s, *partial))) continue;
    if (are_equivalent(s, partial->info->specialized_args, type->args)) found = &partial->pattern->as<Record>();
  }
  return found;
}

ChosenPattern primary_pattern(const Template& templ) {
  if (!follows_its_pattern(templ)) return {templ.pattern, {}};
  return {templ.instance->pattern->as<Template>().pattern, templ.instance->levels};
}

ChosenPattern choose_pattern(Sema& s, Template& templ, TemplateArgs args, Decl& rights, SourceLoc loc) {
  struct Match {
    Template* partial;
    TemplateArgs args;
  };
  if (follows_its_pattern(templ)) inherit_partials(s, templ);
  SmallVector<Match, 4> matches;
  if (templ.info->first_partial) {
    const Instantiating instantiating(s, rights.is<Record>() ? rights : templ, loc);
    ArgList flat;
    flatten(args->elements, flat);
    for (Template* partial = templ.info->first_partial; partial; partial = partial->info->next_partial) {
      if (const TemplateArgs deduced = match_partial(s, templ, *partial, args, flat, rights, loc))
        matches.push_back({partial, deduced});
    }
  }
  if (matches.empty()) {
    const ChosenPattern primary = primary_pattern(templ);
    return {primary.pattern, extend_levels(s, primary.levels, args)};
  }
  const Match* best = matches.data();
  for (const Match& match : std::span(matches).subspan(1)) {
    if (is_more_specialized_partial(s, *match.partial, *best->partial)) best = &match;
  }
  for (const Match& match : matches) {
    if (&match == best || is_more_specialized_partial(s, *best->partial, *match.partial)) continue;
    if (s.report(loc, Diag::PartialIsAmbiguous, templ, template_args_to_string(args))) {
      for (const Match& listed : matches) s.report(listed.partial->loc, Diag::NotePartialMatches);
    }
    return {};
  }
  const Instance* outer = best->partial->instance;
  return {best->partial->pattern, extend_levels(s, outer ? outer->levels : Levels(), best->args)};
}

}  // namespace quern
