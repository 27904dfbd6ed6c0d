// The type traits that libstdc++ asks the compiler for.
#include <tsl/robin_map.h>

#include "ast/builtins.h"
#include "ast/operands.h"
#include "diag/classes_diags.h"
#include "front/sema/classes/special_members.h"
#include "front/sema/expressions.h"
#include "front/sema/overload/overloads.h"
#include "front/sema/types.h"

namespace quern {
namespace {

enum class Wanted : u8 { Valid, Nothrow, Trivial };

// A trivial special member has been spelled as a plain copy by now.
bool calls_something(const Expr& expr) {
  if (expr.kind == ExprKind::Construct) return !expr.as<ConstructExpr>().constructor->is_trivial;
  if (expr.kind == ExprKind::Temporary) return expr.type->is_record() && !expr.type.record()->has_trivial_destructor;
  if (expr.kind != ExprKind::Call) return false;
  const Expr& callee = *expr.as<CallExpr>().callee;
  return callee.kind != ExprKind::Function || !callee.as<FunctionExpr>().function->is_trivial;
}

// Builds an unevaluated expression where nobody has special rights. `build` may give null for one that does nothing.
template <class Build>
bool meets(Sema& s, Wanted wanted, Build build) {
  const FreshPosition fresh(s);
  ErrorTrap trap;
  s.trap = &trap;
  s.is_unevaluated = true;
  const Expr* expr = build();
  s.trap = nullptr;
  if (trap.failed || (expr && expr->is_error())) return false;
  if (!expr || wanted == Wanted::Valid) return true;
  return wanted == Wanted::Nothrow ? !can_throw(s, *expr) : !any_subexpression(*expr, calls_something);
}

bool can_be_passed(QualType type) {
  if (const auto* function = type->try_as<FunctionType>()) {
    return !function->flags.this_qualifiers && function->flags.ref_qualifier == RefQualifier::None;
  }
  return !type->is_void();
}

Expr* declval(Sema& s, QualType type, SourceLoc loc) { return make_declval(s, s.types.rvalue_reference_to(type), loc); }

bool is_constructible(Sema& s, Wanted wanted, std::span<const QualType> types, SourceLoc loc) {
  QualType type = types[0];
  Record* record = type.base_element().record();
  if (!std::all_of(types.begin(), types.end(), can_be_passed) || type->is_function() || has_unknown_bound(type) ||
      (record && record->is_abstract) || (type->is_reference() && types.size() != 2)) {
    return false;
  }
  if (record && wanted == Wanted::Trivial && !record->has_trivial_destructor) return false;
  const bool is_built = meets(s, wanted, [&] {
    SmallVector<Expr*> args;
    for (const QualType arg : types.subspan(1)) args.push_back(declval(s, arg, loc));
    Expr* value = initialize_cxx(s, type, {InitStyle::Direct, args, loc}, {InitTarget::Kind::Temporary});
    return use_destructor(s, type, loc) ? value : s.make_error(loc);
  });
  return is_built &&
         (wanted != Wanted::Nothrow || !record || is_plain(*record) || is_noexcept(s, destructor_of(s, *record)));
}

bool is_assignable(Sema& s, Wanted wanted, QualType to, QualType from, SourceLoc loc) {
  return can_be_passed(to) && can_be_passed(from) && meets(s, wanted, [&] {
           Expr* result = build_binary(s, Operator::Assign, declval(s, to, loc), declval(s, from, loc), loc);
           return result->type->is_record() && is_complete(s, result->type) ? materialize(s, result) : result;
         });
}

// For the traits that predate C++11, which look at declarations rather than at expressions.
bool has_only(Sema& s, QualType type, Special kind, Wanted wanted) {
  Record* record = type.base_element().record();
  if (is_assignment(kind) && (type.is_const() || type->is_reference())) return false;
  if (!record)
    return type.base_element()->is_scalar() || type->is_vector() ||
           (type->is_reference() && kind == Special::CopyConstructor);
  const auto members = special_members(s, *record, kind);
  return !members.empty() && std::all_of(members.begin(), members.end(), [&](Function* function) {
    const bool is_trivial = function->is_trivial || (function->is_deleted && !function->is_defaulted);
    return is_trivial || (wanted == Wanted::Nothrow && is_noexcept(s, *function));
  });
}

using ValueBits = tsl::robin_pg_map<const Record*, u64>;

// The number of bits that take part in the value, if no two patterns of them are one value.
std::optional<u64> value_bits(QualType type, ValueBits& known) {
  if (type->is_array() || type->is_vector() || type->is_complex()) {
    const QualType element = type.pointee();
    return value_bits(element, known) == size_of(element) * 8 ? std::optional(size_of(type) * 8) : std::nullopt;
  }
  const Record* record = type.record();
  const bool is_exact = type->is_integer() || type->is_pointer() || type->is_member_pointer();
  if (!record) return is_exact ? std::optional(type->size * 8) : std::nullopt;
  if (const auto found = known.find(record); found != known.end()) return found->second;
  u64 total = 0;
  const auto add = [&](std::optional<u64> bits) {
    total = record->is_union() ? bits.value_or(0) : total + bits.value_or(0);
    return bits && (!record->is_union() || *bits == type->size * 8);
  };
  for (const Base& base : record->bases) {
    if (!add(value_bits(base.type, known))) return std::nullopt;
  }
  for (const Field* field : record->fields) {
    if (field->is_bit_field && !field->name) continue;
    if (!add(field->is_bit_field ? std::min<u64>(field->bit_width, field->type->size * 8)
                                 : value_bits(field->type, known)))
      return std::nullopt;
  }
  return known[record] = total;
}

bool has_only_value_bits(QualType type) {
  ValueBits known;
  return value_bits(type, known) == type->size * 8;
}

// A standard-layout class has all its members in one class of its hierarchy.
std::span<Field*> all_fields(const Record& record) {
  for (const Base& base : record.bases) {
    if (const std::span<Field*> fields = all_fields(base.record()); !fields.empty()) return fields;
  }
  return record.fields;
}

bool is_layout_compatible(Sema& s, QualType a, QualType b) {
  if (a.type() == b.type()) return true;
  if (a->is_enum() && b->is_enum()) return a.enumeration()->underlying == b.enumeration()->underlying;
  if (!a->is_record() || !b->is_record() || a.record()->is_union() != b.record()->is_union() ||
      !is_standard_layout(s, a) || !is_standard_layout(s, b)) {
    return false;
  }
  const auto correspond = [&](const Field* x, const Field* y) {
    return x->is_bit_field == y->is_bit_field && x->bit_width == y->bit_width && x->offset == y->offset &&
           x->has(Attr::NoUniqueAddress) == y->has(Attr::NoUniqueAddress) && is_layout_compatible(s, x->type, y->type);
  };
  const std::span<Field*> first = all_fields(*a.record());
  const std::span<Field*> second = all_fields(*b.record());
  return a.record()->is_union()
             ? std::is_permutation(first.begin(), first.end(), second.begin(), second.end(), correspond)
             : std::equal(first.begin(), first.end(), second.begin(), second.end(), correspond);
}

Record* class_of(QualType type) { return type->is_record() && !type.record()->is_union() ? type.record() : nullptr; }

// The operands whose classes must be complete.
std::span<const QualType> inspected_operands(Builtin trait, std::span<const QualType> types) {
  switch (trait) {
  case Builtin::IsClass:
  case Builtin::IsEnum:
  case Builtin::IsUnion:
  case Builtin::IsSame:
  case Builtin::IsSameAs: return {};
  case Builtin::IsBaseOf:
  case Builtin::IsPointerInterconvertibleBaseOf:
    return types.last(class_of(types[0]) && class_of(types[1]) && types[0].type() != types[1].type());
  case Builtin::IsAbstract:
  case Builtin::IsEmpty:
  case Builtin::IsPolymorphic:
  case Builtin::HasVirtualDestructor: return types.first(class_of(types[0]) != nullptr);
  case Builtin::IsLayoutCompatible: return types;
  default: return types.first(!has_unknown_bound(types[0]));
  }
}

bool holds(Sema& s, Builtin trait, std::span<const QualType> types, SourceLoc loc) {
  const QualType type = types[0];
  const QualType last = types.back();
  Record* record = type.record();
  switch (trait) {
  case Builtin::HasNothrowAssign: return has_only(s, type, Special::CopyAssignment, Wanted::Nothrow);
  case Builtin::HasNothrowConstructor: return has_only(s, type, Special::DefaultConstructor, Wanted::Nothrow);
  case Builtin::HasNothrowCopy: return has_only(s, type, Special::CopyConstructor, Wanted::Nothrow);
  case Builtin::HasTrivialAssign: return has_only(s, type, Special::CopyAssignment, Wanted::Trivial);
  case Builtin::HasTrivialConstructor: return has_trivial_default_constructor(s, type);
  case Builtin::HasTrivialCopy: return has_only(s, type, Special::CopyConstructor, Wanted::Trivial);
  case Builtin::HasTrivialDestructor:
    record = type.base_element().record();
    return record ? record->has_trivial_destructor : !type->is_void() && !type->is_function();
  case Builtin::HasUniqueObjectRepresentations:
    return is_trivially_copyable(s, type) && has_only_value_bits(type.base_element());
  case Builtin::HasVirtualDestructor: return class_of(type) && record->destructor && record->destructor->is_virtual;
  case Builtin::IsAbstract: return record && record->is_abstract;
  case Builtin::IsAggregate: return is_aggregate(s, type);
  case Builtin::IsClass: return class_of(type);
  case Builtin::IsEmpty: return class_of(type) && record->is_empty;
  case Builtin::IsEnum: return type->is_enum();
  case Builtin::IsFinal: return record && record->is_final;
  case Builtin::IsLiteralType: return is_literal_type(s, type);
  case Builtin::IsPod: return is_trivial(s, type) && is_standard_layout(s, type);
  case Builtin::IsPolymorphic: return record && record->is_polymorphic;
  case Builtin::IsStandardLayout: return is_standard_layout(s, type);
  case Builtin::IsTrivial: return is_trivial(s, type);
  case Builtin::IsTriviallyCopyable: return is_trivially_copyable(s, type);
  case Builtin::IsUnion: return record && record->is_union();
  case Builtin::IsAssignable: return is_assignable(s, Wanted::Valid, type, last, loc);
  case Builtin::IsNothrowAssignable: return is_assignable(s, Wanted::Nothrow, type, last, loc);
  case Builtin::IsTriviallyAssignable: return is_assignable(s, Wanted::Trivial, type, last, loc);
  case Builtin::IsConstructible: return is_constructible(s, Wanted::Valid, types, loc);
  case Builtin::IsNothrowConstructible: return is_constructible(s, Wanted::Nothrow, types, loc);
  case Builtin::IsTriviallyConstructible: return is_constructible(s, Wanted::Trivial, types, loc);
  case Builtin::IsBaseOf:
  case Builtin::IsPointerInterconvertibleBaseOf:
    if (!class_of(type) || !class_of(last)) return false;
    return record == last.record() ||
           (is_derived_from(s, *last.record(), *record) && (trait == Builtin::IsBaseOf || is_standard_layout(s, last)));
  case Builtin::IsLayoutCompatible: return is_layout_compatible(s, type, last);
  case Builtin::IsSame:
  case Builtin::IsSameAs: return type == last;
  default: QUERN_UNREACHABLE("not a type trait");
  }
}

}  // namespace

Expr* evaluate_trait(Sema& s, Builtin trait, std::span<const QualType> types, SourceLoc loc) {
  const BuiltinInfo& info = builtin_info(trait);
  const std::string_view operands = info.signature;
  if (operands.ends_with('.') ? types.empty() : types.size() != operands.size()) {
    return s.error(loc, Diag::TraitOperandCount, info.name);
  }
  if (std::any_of(types.begin(), types.end(), [](QualType type) { return type->traits & kHasError; }))
    return s.make_error(loc);
  for (const QualType type : inspected_operands(trait, types)) {
    const QualType element = type.base_element();
    if (element->is_record() && !require_complete(s, element, loc, "the operand of the trait"))
      return s.make_error(loc);
  }
  return s.make_bool(holds(s, trait, types, loc), loc);
}

}  // namespace quern
