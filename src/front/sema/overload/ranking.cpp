// Which of two implicit conversion sequences is better ([over.ics.rank]).
#include "front/sema/overload/sequences.h"

namespace quern {

namespace {

using Kind = Sequence::Kind;
using Step = Sequence::Step;

int prefer(bool first, bool second) { return static_cast<int>(second) - static_cast<int>(first); }

// The standard's three ranks, with the refinements that depend on the step alone.
int rank_of(Step step) {
  return static_cast<int>(step >= Step::Value && step < Step::PointerToBool ? Step::Value : step);
}

// The class that a conversion between classes, pointers or member pointers is about.
QualType class_of(QualType type) {
  if (type->is_member_pointer()) return type->as<MemberPointerType>().owner;
  return (type->is_pointer() ? type.pointee() : type).unqualified();
}

int prefer_derived(Sema& s, QualType a, QualType b) { return prefer(is_proper_base(s, b, a), is_proper_base(s, a, b)); }

// The shorter way through a hierarchy is the better one.
int compare_distances(Sema& s, const Sequence& a, const Sequence& b) {
  const auto is_in_hierarchy = [](Step step) { return step >= Step::ToBase && step <= Step::MemberPointer; };
  if (!is_in_hierarchy(a.step) || !is_in_hierarchy(b.step)) return 0;
  if (a.step != b.step) return prefer(a.step == Step::ToBase, b.step == Step::ToBase);
  const int direction = a.step == Step::MemberPointer ? -1 : 1;
  if (class_of(a.from) == class_of(b.from)) return direction * prefer_derived(s, class_of(a.to), class_of(b.to));
  return class_of(a.to) == class_of(b.to) ? -direction * prefer_derived(s, class_of(a.from), class_of(b.from)) : 0;
}

int compare_reference_kinds(const Sequence& a, const Sequence& b) {
  if (a.is_unqualified_object || b.is_unqualified_object) return 0;
  if (a.to->is_function() && b.to->is_function()) return prefer(!a.is_rvalue_reference, !b.is_rvalue_reference);
  return prefer(a.is_rvalue_reference && a.binds_rvalue && !b.is_rvalue_reference,
                b.is_rvalue_reference && b.binds_rvalue && !a.is_rvalue_reference);
}

int compare_standard(Sema& s, const Sequence& a, const Sequence& b) {
  if (const int order = rank_of(a.step) - rank_of(b.step)) return order;
  if (const int order = compare_distances(s, a, b)) return order;
  const bool is_same_way = a.step == b.step && (a.step == Step::Identity || are_similar(a.to, b.to));
  if (const int order = is_same_way ? prefer(!a.adjusts_qualifiers, !b.adjusts_qualifiers) : 0) return order;
  const bool both_bind = a.binds_reference && b.binds_reference;
  if (const int order = both_bind ? compare_reference_kinds(a, b) : 0) return order;
  if (a.to.type() == b.to.type()) {
    return both_bind ? prefer(has_qualifiers_of(b.to, a.to), has_qualifiers_of(a.to, b.to)) : 0;
  }
  if (!a.adjusts_qualifiers || !b.adjusts_qualifiers || !are_similar(a.to, b.to)) return 0;
  return prefer(pointee_converts(s, a.to.pointee(), b.to.pointee()),
                pointee_converts(s, b.to.pointee(), a.to.pointee()));
}

}  // namespace

int compare_sequences(Sema& s, const Sequence& a, const Sequence& b) {
  if (a.kind == Kind::Any || b.kind == Kind::Any) return 0;
  if (const int order = prefer(a.makes_initializer_list, b.makes_initializer_list)) return order;
  if (a.kind != b.kind) return prefer(a.kind < b.kind, b.kind < a.kind);
  if (a.kind == Kind::Ellipsis) return 0;
  if (a.kind == Kind::User) {
    const bool is_same_way = a.function == b.function && (a.function || a.to.type() == b.to.type());
    if (!is_same_way || a.is_ambiguous || b.is_ambiguous) return 0;
  }
  if (a.array_count != 0 && b.array_count != 0 && a.step == b.step) {
    if (a.array_count != b.array_count) return a.array_count < b.array_count ? -1 : 1;
    if (const int order = prefer(!has_unknown_bound(a.to), !has_unknown_bound(b.to))) return order;
  }
  return compare_standard(s, a, b);
}

}  // namespace quern
