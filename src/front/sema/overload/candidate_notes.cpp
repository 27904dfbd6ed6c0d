// Explaining a failed overload resolution: each candidate, with one reason.
#include "ast/type_printer.h"
#include "base/format.h"
#include "diag/overload_diags.h"
#include "diag/templates_diags.h"
#include "front/sema/overload/candidates.h"
#include "front/sema/templates/constraints.h"
#include "front/sema/templates/templates.h"

namespace quern {

namespace {

using Flaw = Candidate::Flaw;
using Role = Candidate::Role;

// More library templates than this, when none can be deduced, are only counted.
constexpr u32 kMostUnrelatedShown = 3;
// So are the library's other candidates after this many.
constexpr u32 kMostLibraryShown = 8;

std::string operand_type_text(const Expr& operand) {
  if (operand.kind == ExprKind::Braces) return "{...}";
  if (operand.kind == ExprKind::Overloads) return format("<overloaded {}>", operand.as<OverloadsExpr>().name->text());
  return type_to_string(operand.type, true);
}

std::string explain_count(const FunctionType& signature, std::size_t given) {
  const auto is_pack = [](QualType param) { return param->kind == TypeKind::Expansion; };
  const std::size_t count =
      signature.params.size() - std::count_if(signature.params.begin(), signature.params.end(), is_pack);
  return format("too {} arguments: it has {} parameter{}", given < count ? "few" : "many", count,
                count == 1 ? "" : "s");
}

}  // namespace

std::string describe_operand(const Expr& operand) {
  if (operand.kind == ExprKind::Braces) return "a braced list";
  if (operand.kind == ExprKind::Overloads)
    return format("the overloaded '{}'", operand.as<OverloadsExpr>().name->text());
  return format("an {}value of type '{}'", operand.is_lvalue() ? "l" : "r", type_to_string(operand.type, true));
}

std::string CandidateSet::explain(const Rejected& rejected, Unsatisfied& unsatisfied) const {
  const Function& function = rejected.function ? *rejected.function : *function_of(rejected.declared);
  const FunctionType& signature =
      rejected.role == Role::Surrogate ? *surrogate_signature(function) : function.signature();
  const std::span<Expr*> args = arguments(rejected.role);
  switch (rejected.flaw) {
  case Flaw::ArgumentCount: return explain_count(signature, args.size());
  case Flaw::Object: return format("it cannot be called on {}", describe_operand(*operands_[0]));
  case Flaw::Argument:
    return format("argument {} is {}, which does not convert to '{}'", rejected.bad_argument + 1,
                  describe_operand(*args[rejected.bad_argument]),
                  type_to_string(signature.params[rejected.bad_argument], true));
  case Flaw::Deduction: {
    std::string reason;
    deduce_for_call(s_, rejected.declared->as<Template>(), explicit_args_, args, loc_, &reason, &unsatisfied);
    return reason.empty() ? "its template arguments cannot be deduced" : reason;
  }
  case Flaw::Constraint: return is_satisfied(s_, *function_of(rejected.declared), &unsatisfied), unsatisfied.describe();
  case Flaw::Explicit: return "it is explicit";
  default: return "its result does not fit";
  }
}

void CandidateSet::note_ambiguous() {
  for (const Candidate& candidate : viable_) {
    if (&candidate != &best() && is_better(best(), candidate)) continue;
    if (candidate.function) {
      s_.diags.report(candidate.found.decl->loc, Diag::NoteCandidate, declaration_to_string(*candidate.function, true));
      continue;
    }
    std::string text = "built-in (" + type_to_string(candidate.builtin_params[0], true);
    if (operands_.size() > 1) text += ", " + type_to_string(candidate.builtin_params[1], true);
    s_.diags.report(loc_, Diag::NoteCandidate, text + ")");
  }
}

// If only one candidate got as far as its constraints, the error is the requirement that failed.
bool CandidateSet::report_lone_constraint(const MessageArg& subject, std::string_view types) {
  Unsatisfied lone;
  for (const Rejected& rejected : rejected_) {
    if (rejected.flaw == Flaw::Argument) return false;
    if (!constraints_of(*rejected.declared)) continue;
    Unsatisfied unsatisfied;
    explain(rejected, unsatisfied);
    if (unsatisfied.requirement.empty()) continue;
    if (!lone.requirement.empty()) return false;
    lone = unsatisfied;
  }
  if (lone.requirement.empty()) return false;
  if (s_.report_list(loc_, Diag::CallDoesNotSatisfy, {subject, types, lone.describe()}))
    s_.report(lone.loc, Diag::NoteRequirement);
  return true;
}

Expr* CandidateSet::report(const DiagInfo& no_match, const DiagInfo& ambiguous, const MessageArg& subject) {
  const DiagInfo& diag = has_viable() ? ambiguous : no_match;
  std::string types;
  if (!s_.trap || s_.trap->wants_reason) {
    for (const Expr* operand : operands_.subspan(first_shown_operand_)) {
      if (operand->type->traits & kHasError) return s_.make_error(loc_);
      types += (types.empty() ? "" : ", ") + operand_type_text(*operand);
    }
  }
  if (!has_viable() && !s_.trap && report_lone_constraint(subject, types)) return s_.make_error(loc_);
  if (!s_.report_list(loc_, diag, {subject, types})) return s_.make_error(loc_);
  if (has_viable()) {
    note_ambiguous();
    return s_.make_error(loc_);
  }
  std::sort(rejected_.begin(), rejected_.end(),
            [](const Rejected& a, const Rejected& b) { return a.declared->loc.raw < b.declared->loc.raw; });
  const auto is_unrelated = [&](const Rejected& rejected) {
    return rejected.flaw == Flaw::Deduction && s_.sources.is_system_header(rejected.declared->loc);
  };
  const u32 unrelated = std::count_if(rejected_.begin(), rejected_.end(), is_unrelated);
  const bool folds = unrelated > kMostUnrelatedShown;
  u32 library_count = 0, hidden_count = 0;
  for (const Rejected& rejected : rejected_) {
    if ((folds && is_unrelated(rejected)) ||
        (s_.sources.is_system_header(rejected.declared->loc) && ++library_count > kMostLibraryShown)) {
      ++hidden_count;
      continue;
    }
    Unsatisfied unsatisfied;
    s_.diags.report(function_of(rejected.declared)->loc, Diag::NoteRejectedCandidate,
                    declaration_to_string(*rejected.declared, true), explain(rejected, unsatisfied));
  }
  if (hidden_count != 0) s_.diags.report(loc_, Diag::NoteLibraryCandidates, hidden_count);
  return s_.make_error(loc_);
}

}  // namespace quern
