// Choosing the best of the viable candidates ([over.match.best]).
#include "front/sema/classes/special_members.h"
#include "front/sema/cxx/deferred.h"
#include "front/sema/cxx/state.h"
#include "front/sema/overload/candidates.h"
#include "front/sema/templates/constraints.h"
#include "front/sema/templates/templates.h"
#include "front/sema/types.h"

namespace quern {

namespace {

using Rewriting = Candidate::Rewriting;
using Role = Candidate::Role;

bool is_same_function(const Function& a, const Function& b) {
  return &a == &b || (a.has_c_linkage && b.has_c_linkage && a.name == b.name && a.type == b.type && !a.owner());
}

}  // namespace

// [over.match.best], once the arguments' conversions have not told the two apart.
bool CandidateSet::wins_tie(const Candidate& a, const Candidate& b) const {
  const bool both_convert = a.role == Role::Conversion && b.role == Role::Conversion;
  if (const int order = both_convert ? compare_sequences(s_, a.result, b.result) : 0) return order < 0;
  Template *first = a.as_template(), *second = b.as_template();
  if (!first != !second) return !first;
  if (!a.function || !b.function) {
    if (a.rewriting != b.rewriting) return a.rewriting < b.rewriting;
    return a.function && needs_enum_parameter_;
  }
  const bool is_reversed = (a.rewriting == Rewriting::Reversed) != (b.rewriting == Rewriting::Reversed);
  if (first && first != second) {
    const u32 count = std::min(arguments(a.role).size(), arguments(b.role).size());
    if (const Template* winner =
            more_specialized(s_, *first, *second, both_convert ? kResultType : count, is_reversed)) {
      return winner == first;
    }
  }
  const Constraint *own = constraints_of(*a.function), *others = constraints_of(*b.function);
  if ((own || others) && have_equal_parameters(a.function->signature(), b.function->signature())) {
    if (is_more_constrained(s_, own, others)) return true;
    if (is_more_constrained(s_, others, own)) return false;
  }
  if (a.rewriting != b.rewriting) return a.rewriting < b.rewriting;
  // What a class declares is better than the like that it takes from a base with `using`.
  const Record *owner = a.function->owner(), *other_owner = b.function->owner();
  if (!owner || !other_owner || a.role != b.role || both_convert) return false;
  const auto used_params = [&](const Candidate& candidate) {
    const std::span<const QualType> params = candidate.function->signature().params;
    return params.first(std::min(params.size(), arguments(candidate.role).size()));
  };
  const std::span<const QualType> x = used_params(a), y = used_params(b);
  return std::equal(x.begin(), x.end(), y.begin(), y.end()) && is_proper_base(s_, other_owner->type, owner->type);
}

// A copy or move from the prvalue that a conversion function gives is elided. As with gcc, it therefore competes with
// other constructors by how well the operand suits that function.
std::optional<Sequence> CandidateSet::elided_sequence(const Candidate& candidate) const {
  const Function* conversion = sequences_[candidate.first_sequence].function;
  if (!conversion || conversion->function_kind != FunctionKind::Conversion || !operands_[0]->type->is_record() ||
      conversion->signature().result.record() != candidate.found_in ||
      !is_copy_or_move_constructor(*candidate.function)) {
    return std::nullopt;
  }
  return find_object_sequence(*operands_[0], conversion->signature().flags, *operands_[0]->type.record());
}

bool CandidateSet::is_better(const Candidate& a, const Candidate& b) const {
  if (operands_.size() == 1 && a.role == Role::Constructor && b.role == Role::Constructor) {
    const std::optional<Sequence> x = elided_sequence(a), y = elided_sequence(b);
    const int order = x.has_value() == y.has_value() ? 0
                                                     : compare_sequences(s_, x.value_or(sequences_[a.first_sequence]),
                                                                         y.value_or(sequences_[b.first_sequence]));
    if (order != 0) return order < 0;
  }
  bool has_better_conversion = false;
  for (u32 i = 0; i < operands_.size(); ++i) {
    const int order = compare_sequences(s_, sequences_[a.first_sequence + i], sequences_[b.first_sequence + i]);
    if (order > 0) return false;
    has_better_conversion |= order < 0;
  }
  return has_better_conversion || wins_tie(a, b);
}

Selection::Outcome CandidateSet::select() {
  if (!has_perfect_match_) {
    for (const Postponed& next : postponed_)
      consider({.role = next.role, .rewriting = next.rewriting, .found = next.found, .found_in = next.found_in});
  }
  postponed_.clear();
  if (viable_.empty()) return Selection::Outcome::NoViable;
  const Selection::Outcome outcome = choose_best();
  return outcome == Selection::Outcome::Ambiguous && drop_mirrored_candidates() ? choose_best() : outcome;
}

// As with g++, a comparison that C++17 took does not become ambiguous with its own reverse.
bool CandidateSet::drop_mirrored_candidates() {
  const u32 before = viable_.size();
  for (u32 i = before; i-- > 0;) {
    const auto is_original = [&](const Candidate& other) {
      return other.function && other.rewriting != Rewriting::Reversed &&
             have_equal_parameters(other.function->signature(), viable_[i].function->signature());
    };
    if (viable_[i].rewriting == Rewriting::Reversed && std::any_of(viable_.begin(), viable_.end(), is_original))
      viable_.erase(i);
  }
  return viable_.size() != before;
}

Selection::Outcome CandidateSet::choose_best() {
  best_ = 0;
  for (u32 i = 1; i < viable_.size(); ++i) {
    if (is_better(viable_[i], best())) best_ = i;
  }
  for (const Candidate& other : viable_) {
    if (&other == &best() || (other.function && best().function && other.rewriting == best().rewriting &&
                              is_same_function(*other.function, *best().function))) {
      continue;
    }
    if (!is_better(best(), other)) return Selection::Outcome::Ambiguous;
  }
  return Selection::Outcome::Chosen;
}

}  // namespace quern
