// Finding implicit conversion sequences.
#include "front/sema/overload/sequences.h"

#include <map>
#include <tuple>

#include "front/sema/classes/classes.h"
#include "front/sema/cxx/state.h"
#include "front/sema/initializers.h"
#include "front/sema/overload/candidates.h"
#include "front/sema/types.h"

namespace quern {

struct OverloadState {
  const ErrorTrap* aggregate_trial = nullptr;
  // What is known about the lists inside the one being examined, without which nesting would take exponential time.
  std::map<std::tuple<const Expr*, const Type*, bool>, Sequence> inner_lists;
  u32 list_depth = 0;
};

namespace {

using Kind = Sequence::Kind;
using Step = Sequence::Step;

OverloadState& overload_state(Sema& s) {
  std::shared_ptr<OverloadState>& state = s.cxx_state->overloads;
  if (!state) state = std::make_shared<OverloadState>();
  return *state;
}

Sequence standard(Step step, QualType from, QualType to, bool adjusts_qualifiers = false) {
  return {.kind = Kind::Standard, .step = step, .adjusts_qualifiers = adjusts_qualifiers, .from = from, .to = to};
}

Sequence as_binding(Sequence sequence, QualType reference, bool binds_rvalue) {
  sequence.binds_reference = true;
  sequence.is_rvalue_reference = reference->kind == TypeKind::RValueRef;
  sequence.binds_rvalue = binds_rvalue;
  sequence.to = reference.pointee();
  return sequence;
}

bool can_bind_rvalue(QualType reference) {
  return reference->kind == TypeKind::RValueRef || (reference.pointee().qualifiers() & kConstVolatile) == kConst;
}

Sequence arithmetic_sequence(Sema& s, QualType from, QualType to) {
  if (!is_arithmetic(from) || to->is_enum() || (from->is_complex() && !to->is_complex() && !to->is_bool())) return {};
  if (to->is_complex()) {
    return standard(from->is_complex() ? arithmetic_sequence(s, from.pointee(), to.pointee()).step : Step::ToComplex,
                    from, to);
  }
  const Enum* enumeration = from.enumeration();
  if (enumeration && enumeration->has_fixed_type && enumeration->underlying == to) {
    return standard(Step::ToUnderlying, from, to);
  }
  const bool is_promotion = from->kind == TypeKind::Float ? to->kind == TypeKind::Double : promoted_type(s, from) == to;
  return standard(is_promotion ? Step::Promotion : Step::Value, from, to);
}

Sequence pointer_sequence(Sema& s, const Expr& expr, QualType from, QualType to) {
  const QualType source = from.pointee(), target = to.pointee();
  if (pointee_converts(s, source, target)) return standard(Step::Identity, from, to, true);
  if (!has_qualifiers_of(target, source)) {
    // As with g++, a string literal may be a `char*`, and that beats any conversion.
    const bool is_literal = expr.kind == ExprKind::Bytes && source.type() == target.type();
    return is_literal ? standard(Step::Promotion, from, to, true) : Sequence{};
  }
  const bool adjusts = source.qualifiers() != target.qualifiers();
  if (target->is_void() && !source->is_function()) return standard(Step::ToVoidPointer, from, to, adjusts);
  return is_proper_base(s, target, source) ? standard(Step::ToBase, from, to, adjusts) : Sequence{};
}

Sequence member_pointer_sequence(Sema& s, QualType from, QualType to) {
  const QualType base = from->as<MemberPointerType>().owner, derived = to->as<MemberPointerType>().owner;
  if (!pointee_converts(s, from.pointee(), to.pointee()) || !is_same_or_derived(s, derived, base)) return {};
  return standard(base == derived ? Step::Identity : Step::MemberPointer, from, to, from.pointee() != to.pointee());
}

Sequence user_sequence(CandidateSet& set, QualType to) {
  const Selection::Outcome outcome = set.select();
  if (outcome == Selection::Outcome::NoViable) return {};
  if (outcome == Selection::Outcome::Ambiguous) return {.kind = Kind::User, .is_ambiguous = true, .to = to};
  const Candidate& best = set.best();
  Sequence sequence = best.result ? best.result : standard(Step::Identity, to.unqualified(), to.unqualified());
  sequence.kind = Kind::User;
  sequence.function = best.function;
  sequence.access = best.found.access;
  sequence.found_in = best.found_in;
  return sequence;
}

Sequence value_sequence(Sema& s, Expr* expr, QualType to, ConversionRules rules) {
  if (const Sequence sequence = find_standard_sequence(s, *expr, to, rules.is_direct)) return sequence;
  if (!rules.allows_user || (!to->is_record() && !expr->type->is_record())) return {};
  s.check_stack(expr->loc);
  CandidateSet set(s, {&expr, 1}, expr->loc);
  set.add_user_conversions(to, rules.is_direct);
  return user_sequence(set, to);
}

Sequence binding_through_function(Sema& s, Expr* expr, QualType reference, bool wants_lvalue, bool is_direct) {
  CandidateSet set(s, {&expr, 1}, expr->loc);
  set.add_reference_conversions(reference, wants_lvalue, is_direct);
  return user_sequence(set, reference.pointee());
}

// [dcl.init.ref]
Sequence reference_sequence(Sema& s, Expr* expr, QualType reference, ConversionRules rules) {
  const QualType referred = reference.pointee();
  if (expr->kind == ExprKind::Overloads && !referred->is_record()) {
    std::optional<Expr> function = probe_overloads(s, expr->as<OverloadsExpr>(), referred);
    return function ? reference_sequence(s, &*function, reference, rules) : Sequence{};
  }
  if (const Sequence direct = find_direct_binding(s, *expr, reference)) return direct;
  if (is_reference_related(s, referred, expr->type)) return {};
  const bool may_call = rules.allows_user && expr->type->is_record();
  if (may_call && (reference->kind == TypeKind::LValueRef || referred->is_function())) {
    if (const Sequence found = binding_through_function(s, expr, reference, true, rules.is_direct)) return found;
  }
  if (!can_bind_rvalue(reference)) return {};
  if (may_call) {
    if (const Sequence found = binding_through_function(s, expr, reference, false, rules.is_direct)) return found;
  }
  const Sequence sequence = value_sequence(s, expr, referred, {.allows_user = rules.allows_user});
  if (sequence.function && sequence.function->function_kind == FunctionKind::Conversion) {
    // What the function gives is bound as it is if it is related, and that has been tried.
    if (is_reference_related(s, referred, sequence.function->signature().result.non_reference())) return {};
  }
  return as_binding(sequence, reference, true);
}

Sequence worst_of_items(Sema& s, const BracesExpr& braces, QualType element, QualType to) {
  Sequence worst = standard(Step::Identity, to, to);
  for (Expr* const& item : braces.items) {
    const Sequence sequence = find_sequence(s, item, element);
    if (!sequence) return {};
    if (&item == braces.items.data() || compare_sequences(s, sequence, worst) > 0) worst = sequence;
  }
  return worst;
}

Sequence aggregate_sequence(Sema& s, const BracesExpr& braces, QualType to) {
  ErrorTrap trap;
  const ScopedValue trapping(s.trap, &trap);
  const ScopedValue trying(overload_state(s).aggregate_trial, &trap);
  const ScopedValue unevaluated(s.is_unevaluated, true);
  const ScopedValue cleanups(s.needs_cleanups, false);
  if (initialize_aggregate(s, to, braces)->is_error() || trap.failed) return {};
  return {.kind = Kind::User, .from = to.unqualified(), .to = to.unqualified()};
}

Sequence array_sequence(Sema& s, const BracesExpr& braces, QualType to) {
  const ArrayType& array = to->as<ArrayType>();
  const u64 count = array.bound == ArrayBound::Fixed ? array.count : braces.items.size();
  if (braces.items.size() == 1 && is_string_for(s, to, braces.items[0])) return standard(Step::Identity, to, to);
  if (braces.items.size() > count) return {};
  if (braces.items.size() < count && !find_sequence(s, make_empty_braces(s, braces.loc), to.element())) return {};
  Sequence sequence = worst_of_items(s, braces, to.element(), to);
  sequence.array_count = static_cast<u32>(count);
  return sequence;
}

// [over.ics.list]
Sequence list_sequence(Sema& s, BracesExpr& braces, QualType to, ConversionRules rules) {
  s.check_stack(braces.loc);
  Expr* only = lone_item(braces);
  if (to->is_reference()) {
    if (only && (to.pointee()->is_function() || is_reference_related(s, to.pointee(), only->type))) {
      return find_sequence(s, only, to, rules);
    }
    return can_bind_rvalue(to) ? as_binding(find_sequence(s, &braces, to.pointee(), rules), to, true) : Sequence{};
  }
  if (to->is_record() && !is_complete(s, to, braces.loc)) return {};
  const bool is_copy = only && is_same_or_derived(s, only->type, to);
  if (to->is_vector() || (to->is_record() && is_aggregate(s, to))) {
    if (is_copy) return find_standard_sequence(s, *only, to);
    return rules.allows_user ? aggregate_sequence(s, braces, to) : Sequence{};
  }
  if (!braces.designators.empty()) return {};
  if (to->is_array()) return array_sequence(s, braces, to);
  if (const QualType element = initializer_list_element(s, to)) {
    Sequence sequence = worst_of_items(s, braces, element, to);
    sequence.makes_initializer_list = true;
    return sequence;
  }
  if (to->is_record()) {
    if (!rules.allows_user) return {};
    Expr* whole = &braces;
    CandidateSet set(s, {&whole, 1}, braces.loc);
    const bool takes_whole_list = set.add_list_constructors(*to.record());
    const Sequence sequence = user_sequence(set, to);
    return sequence && is_copy && !takes_whole_list ? find_standard_sequence(s, *only, to) : sequence;
  }
  if (to->is_complex() && braces.items.size() == 2) return worst_of_items(s, braces, to.pointee(), to);
  if (braces.items.empty() && to->is_scalar()) return standard(Step::Identity, to.unqualified(), to.unqualified());
  return only && only->kind != ExprKind::Braces ? find_sequence(s, only, to, rules) : Sequence{};
}

Sequence remembered_list_sequence(Sema& s, BracesExpr& braces, QualType to, ConversionRules rules) {
  const auto is_list = [](const Expr* item) { return item->kind == ExprKind::Braces; };
  if (!to->is_record() || std::none_of(braces.items.begin(), braces.items.end(), is_list)) {
    return list_sequence(s, braces, to, rules);
  }
  OverloadState& state = overload_state(s);
  const std::tuple key{&braces, to.type(), rules.allows_user};
  if (const auto known = state.inner_lists.find(key); known != state.inner_lists.end()) return known->second;
  const ScopedValue depth(state.list_depth, state.list_depth + 1);
  const Sequence sequence = list_sequence(s, braces, to, rules);
  if (state.list_depth == 1) {
    state.inner_lists.clear();
  } else {
    state.inner_lists.emplace(key, sequence);
  }
  return sequence;
}

}  // namespace

bool is_trying_aggregate(Sema& s) { return s.trap && s.trap == overload_state(s).aggregate_trial; }

Expr result_of_type(QualType type, SourceLoc loc) {
  Expr result{.kind = ExprKind::Uninitialized, .loc = loc, .type = type.non_reference()};
  if (type->kind == TypeKind::LValueRef || result.type->is_function()) {
    result.category = Category::LValue;
  } else if (type->kind == TypeKind::RValueRef) {
    result.category = Category::XValue;
  } else if (!type->is_record() && !type->is_array()) {
    result.type = type.unqualified();
  }
  return result;
}

Expr* make_declval(Sema& s, QualType type, SourceLoc loc) {
  return s.nodes.make<Expr>(result_of_type(type->is_void() ? type : s.types.rvalue_reference_to(type), loc));
}

Sequence find_standard_sequence(Sema& s, const Expr& expr, QualType to, bool is_direct) {
  to = to.unqualified();
  QualType from = expr.type.unqualified();
  if (to->is_record()) {
    if (!is_same_or_derived(s, from, to)) return {};
    return standard(from == to ? Step::Identity : Step::ToBase, from, to);
  }
  if (from->is_record() || !(to->is_scalar() || to->is_vector())) return {};
  if (expr.kind == ExprKind::Overloads) {
    const std::optional<Expr> function = probe_overloads(s, expr.as<OverloadsExpr>(), to);
    return function ? find_standard_sequence(s, *function, to) : Sequence{};
  }
  if (from->is_array() || from->is_function()) from = s.types.decay(expr.type);
  if (from == to) return standard(Step::Identity, from, to);
  if (to->is_bool() && (from->is_pointer() || from->is_member_pointer() || (from->is_nullptr() && is_direct))) {
    return standard(Step::PointerToBool, from, to);
  }
  if (to->is_arithmetic()) return arithmetic_sequence(s, from, to);
  if (to->is_vector()) return are_similar_vectors(from, to) ? standard(Step::Value, from, to) : Sequence{};
  if (from->kind == to->kind) {
    return to->is_pointer() ? pointer_sequence(s, expr, from, to) : member_pointer_sequence(s, from, to);
  }
  return is_null_pointer_constant(s, &expr) ? standard(Step::Value, from, to) : Sequence{};
}

Sequence find_direct_binding(Sema& s, const Expr& expr, QualType reference) {
  const QualType referred = reference.pointee();
  const bool fits_category =
      expr.is_lvalue() ? reference->kind == TypeKind::LValueRef || referred->is_function() : can_bind_rvalue(reference);
  if (!fits_category || !is_reference_compatible(s, referred, expr.type)) return {};
  const bool differs = referred.type() != expr.type.type();
  const Step step = differs && referred->is_record() ? Step::ToBase : Step::Identity;
  return as_binding(standard(step, expr.type, referred, differs && !referred->is_record()), reference,
                    !expr.is_lvalue());
}

Sequence find_object_sequence(const Expr& object, FunctionFlags flags, const Record& owner) {
  const QualType referred = owner.type.with(flags.this_qualifiers & kConstVolatile);
  const bool fits_category = object.is_lvalue()
                                 ? flags.ref_qualifier != RefQualifier::RValue
                                 : flags.ref_qualifier != RefQualifier::LValue || referred.qualifiers() == kConst;
  if (!fits_category || !has_qualifiers_of(referred, object.type)) return {};
  Sequence sequence = standard(object.type.record() == &owner ? Step::Identity : Step::ToBase, object.type, referred);
  sequence.binds_reference = true;
  sequence.is_rvalue_reference = flags.ref_qualifier == RefQualifier::RValue;
  sequence.binds_rvalue = !object.is_lvalue();
  sequence.is_unqualified_object = flags.ref_qualifier == RefQualifier::None;
  return sequence;
}

Sequence find_sequence(Sema& s, Expr* expr, QualType to, ConversionRules rules) {
  if (expr->kind == ExprKind::Braces) return remembered_list_sequence(s, expr->as<BracesExpr>(), to, rules);
  return to->is_reference() ? reference_sequence(s, expr, to, rules) : value_sequence(s, expr, to, rules);
}

bool is_implicitly_convertible(Sema& s, Expr* expr, QualType type) {
  return static_cast<bool>(find_sequence(s, expr, type));
}

}  // namespace quern
