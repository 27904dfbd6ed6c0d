// An overloaded name that is not called: choosing a function by the type that is wanted ([over.over]).
#include "diag/overload_diags.h"
#include "front/sema/classes/classes.h"
#include "front/sema/cxx/expressions.h"
#include "front/sema/cxx/immediate.h"
#include "front/sema/cxx/statements.h"
#include "front/sema/expressions.h"
#include "front/sema/overload/sequences.h"
#include "front/sema/templates/constraints.h"
#include "front/sema/templates/templates.h"

namespace quern {

namespace {

struct Match {
  Found found;
  Function* function;
};
using Matches = SmallVector<Match, 4>;

std::optional<Match> most_specialized(Sema& s, const Matches& matches) {
  const auto beats = [&](const Match& a, const Match& b) {
    Template *first = a.found.decl->try_as<Template>(), *second = b.found.decl->try_as<Template>();
    if (!first != !second) return !first;
    if (first && a.function != b.function) return more_specialized(s, *first, *second, kWholeType) == first;
    if (is_more_constrained(s, constraints_of(*a.function), constraints_of(*b.function))) return true;
    const Record *owner = a.function->owner(), *other = b.function->owner();
    return a.function == b.function || (owner && other && is_proper_base(s, other->type, owner->type));
  };
  if (matches.empty()) return std::nullopt;
  const Match* best = matches.begin();
  for (const Match& match : matches) {
    if (&match != best && beats(match, *best)) best = &match;
  }
  const auto is_beaten = [&](const Match& match) { return &match == best || beats(*best, match); };
  return std::all_of(matches.begin(), matches.end(), is_beaten) ? std::optional(*best) : std::nullopt;
}

std::optional<Match> lone_match(Sema& s, const OverloadsExpr& set) {
  std::optional<Match> lone;
  Matches matches;
  for (const Found& found : set.functions) {
    Template* templ = found.decl->try_as<Template>();
    if (templ && !set.explicit_args) return std::nullopt;
    if (!templ && set.explicit_args) continue;
    Function* function = templ ? deduce_for_type(s, *templ, set.explicit_args, {}, set.loc) : function_of(found.decl);
    if (function && is_satisfied(s, *function)) matches.push_back({found, function});
  }
  // Only constraints can tell several apart here.
  const auto is_rival = [&](const Match& a, const Match& b) {
    return a.function != b.function &&
           !is_more_constrained(s, constraints_of(*a.found.decl), constraints_of(*b.found.decl));
  };
  for (const Match& match : matches) {
    if (std::none_of(matches.begin(), matches.end(), [&](const Match& other) { return is_rival(match, other); }))
      lone = match;
  }
  return lone && settle_result(s, *lone->function, set.loc) ? lone : std::nullopt;
}

std::optional<Match> match_for_target(Sema& s, const OverloadsExpr& set, QualType target) {
  QualType wanted = target->is_pointer() || target->is_member_pointer() ? target.pointee() : target;
  if (!wanted->is_function()) return lone_match(s, set);
  wanted = without_noexcept(s, wanted.unqualified());
  Matches matches;
  for (const Found& found : set.functions) {
    Template* templ = found.decl->try_as<Template>();
    Function* function = function_of(found.decl);
    if (!function || function->has_this != target->is_member_pointer() || (!templ && set.explicit_args)) continue;
    if (templ) function = deduce_for_type(s, *templ, set.explicit_args, wanted, set.loc);
    if (function && is_satisfied(s, *function) && settle_result(s, *function, set.loc) && function->type == wanted)
      matches.push_back({found, function});
  }
  return most_specialized(s, matches);
}

bool can_name_member(const OverloadsExpr& set) { return set.has_address && set.is_qualified; }

Expr* refer_to_match(Sema& s, const OverloadsExpr& set, const Match& match) {
  Function& function = *match.function;
  if (function.has_this && !can_name_member(set)) return s.error(set.loc, Diag::MemberFunctionNotCalled, function);
  if (set.naming_class && set.found_in &&
      !check_access(s, *set.naming_class, *set.found_in, {&function, match.found.access},
                    function.has_this ? set.naming_class : nullptr, set.loc)) {
    return s.make_error(set.loc);
  }
  if (!check_not_immediate(s, function, set.loc)) return s.make_error(set.loc);
  if (function.has_this) {
    if (!use_function(s, function, set.loc)) return s.make_error(set.loc);
    const QualType type = s.types.member_pointer(type_with_noexcept(s, function), function.owner()->type);
    return s.make_expr<MemberAddressExpr>(ExprKind::MemberAddress, Category::PRValue, type, set.loc, &function, u64{0});
  }
  Expr* named = refer_to_function(s, function, set.loc);
  if (set.object && !set.has_implicit_object) named = after_object(s, set.object, named, set.loc);
  return set.has_address ? build_builtin_unary(s, Operator::AddressOf, named, set.loc) : named;
}

}  // namespace

bool settle_result(Sema& s, Function& function, SourceLoc loc) {
  if (function.signature().result->traits & kHasAuto) require_definition(s, function, loc);
  return !(function.signature().result->traits & kHasAuto);
}

OverloadsExpr* make_overloads(Sema& s, const Lookup& lookup, Name* name, SourceLoc loc) {
  auto* set = s.make_expr<OverloadsExpr>(ExprKind::Overloads, Category::LValue, s.types.basic(TypeKind::Overloads), loc,
                                         name, s.nodes.copy(lookup.found));
  set->naming_class = lookup.naming_class;
  set->found_in = lookup.found_in;
  return set;
}

std::optional<Expr> probe_overloads(Sema& s, const OverloadsExpr& set, QualType target) {
  const std::optional<Match> match = match_for_target(s, set, target);
  if (!match || (match->function->has_this && !can_name_member(set))) return std::nullopt;
  const QualType type = type_with_noexcept(s, *match->function);
  if (match->function->has_this) return result_of_type(s.types.member_pointer(type, match->function->owner()->type));
  return result_of_type(set.has_address ? s.types.pointer_to(type) : type, set.loc);
}

Expr* resolve_overloads(Sema& s, const OverloadsExpr& set, QualType target) {
  const std::optional<Match> match = match_for_target(s, set, target);
  return match ? refer_to_match(s, set, *match) : s.error(set.loc, Diag::NoOverloadOfType, set.name, target);
}

Expr* resolve_lone_function(Sema& s, Expr* expr) {
  if (expr->kind != ExprKind::Overloads) return expr;
  const OverloadsExpr& set = expr->as<OverloadsExpr>();
  const std::optional<Match> match = lone_match(s, set);
  return match ? refer_to_match(s, set, *match) : s.error(set.loc, Diag::UnresolvedOverloads, set.name);
}

}  // namespace quern
