// The relations between types that conversions are defined by.
#include "front/sema/classes/classes.h"
#include "front/sema/overload/sequences.h"

namespace quern {

namespace {

QualType owner_of(QualType member_pointer) { return member_pointer->as<MemberPointerType>().owner; }

// Steps into both types if they are the same kind of pointer, or arrays of one bound.
bool unwrap_level(QualType& a, QualType& b) {
  if (a->kind != b->kind) return false;
  if (a->is_array()) {
    const ArrayType &x = a->as<ArrayType>(), &y = b->as<ArrayType>();
    if (x.bound != y.bound || x.count != y.count) return false;
    a = a.element();
    b = b.element();
    return true;
  }
  if (!a->is_pointer() && !(a->is_member_pointer() && owner_of(a) == owner_of(b))) return false;
  a = a.pointee();
  b = b.pointee();
  return true;
}

// For similar types: the least qualified one that pointers to both convert to.
QualType merge_qualifiers(Sema& s, QualType a, QualType b) {
  const Qualifiers both = a.qualifiers() | b.qualifiers();
  if (a.type() == b.type()) return a.with(both);
  if (a->is_array()) return s.types.rebuild_array(a->as<ArrayType>(), merge_qualifiers(s, a.element(), b.element()));
  const QualType inner = merge_qualifiers(s, a.pointee(), b.pointee());
  return (a->is_pointer() ? s.types.pointer_to(inner) : s.types.member_pointer(inner, owner_of(a))).with(both | kConst);
}

QualType common_pointee(Sema& s, QualType a, QualType b) {
  if (are_similar(a, b)) return merge_qualifiers(s, a, b);
  if (!a->is_function() || !b->is_function()) return {};
  const QualType plain = without_noexcept(s, a);
  return plain == without_noexcept(s, b) ? plain : QualType();
}

}  // namespace

bool is_proper_base(Sema& s, QualType base, QualType derived) {
  return base->is_record() && derived->is_record() && base.type() != derived.type() &&
         is_derived_from(s, *derived.record(), *base.record());
}

bool is_same_or_derived(Sema& s, QualType derived, QualType base) {
  return derived.type() == base.type() ? base->is_record() : is_proper_base(s, base, derived);
}

bool are_similar(QualType a, QualType b) {
  while (a.type() != b.type()) {
    if (!unwrap_level(a, b)) return false;
  }
  return true;
}

QualType without_noexcept(Sema& s, QualType function) {
  const FunctionType& signature = function->as<FunctionType>();
  if (!signature.flags.is_noexcept) return function;
  FunctionFlags flags = signature.flags;
  flags.is_noexcept = false;
  return s.types.function(signature.result, signature.params, flags);
}

bool pointee_converts(Sema& s, QualType from, QualType to) {
  if (from->is_function()) return from.type() == to.type() || without_noexcept(s, from).type() == to.type();
  const auto has_bound = [](QualType type, ArrayBound bound) {
    return type->is_array() && type->as<ArrayType>().bound == bound;
  };
  if (has_bound(to, ArrayBound::Unknown) && has_bound(from, ArrayBound::Fixed) && s.language.year >= 2020)
    return pointee_converts(s, from.element(), to.element());
  for (;;) {
    if (!has_qualifiers_of(to, from)) return false;
    if (from.type() == to.type()) return true;
    // Something deeper differs, which is safe only behind const.
    if ((!to.is_const() && !to->is_array()) || !unwrap_level(from, to)) return false;
  }
}

bool is_reference_related(Sema& s, QualType referred, QualType source) {
  return referred.type() == source.type() || is_proper_base(s, referred, source);
}

bool is_reference_compatible(Sema& s, QualType referred, QualType source) {
  return pointee_converts(s, source, referred) ||
         (has_qualifiers_of(referred, source) && is_proper_base(s, referred, source));
}

QualType composite_pointer_type(Sema& s, const Expr& a, const Expr& b) {
  const auto is_pointer_like = [](QualType t) { return t->is_pointer() || t->is_member_pointer() || t->is_nullptr(); };
  if (is_pointer_like(a.type) && is_null_pointer_constant(s, &b)) return a.type;
  if (is_pointer_like(b.type) && is_null_pointer_constant(s, &a)) return b.type;
  if (a.type->kind != b.type->kind || !is_pointer_like(a.type)) return {};
  const QualType x = a.type.pointee(), y = b.type.pointee();
  const QualType common = common_pointee(s, x, y);
  if (a.type->is_member_pointer()) {
    QualType derived = owner_of(a.type), base = owner_of(b.type);
    if (!is_same_or_derived(s, derived, base)) std::swap(derived, base);
    return common && is_same_or_derived(s, derived, base) ? s.types.member_pointer(common, derived) : QualType();
  }
  if (common) return s.types.pointer_to(common);
  const auto covers = [&](QualType p, QualType q) {
    return p->is_void() ? !q->is_function() : is_proper_base(s, p, q);
  };
  if (covers(x, y)) return s.types.pointer_to(x.with(y.qualifiers()));
  return covers(y, x) ? s.types.pointer_to(y.with(x.qualifiers())) : QualType();
}

}  // namespace quern
