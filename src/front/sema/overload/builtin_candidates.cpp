// The built-in operators as candidates ([over.built]). Of the endless list, only those are made whose parameters are
// types that the operands have or can be converted to.
#include "front/sema/overload/candidates.h"
#include "front/sema/templates/constraints.h"
#include "front/sema/types.h"

namespace quern {

namespace {

using TypeList = SmallVector<QualType, 4>;

// What the operand can become without a standard conversion. An lvalue is given as a reference.
TypeList reachable_types(Sema& s, const Expr& operand) {
  TypeList types;
  if (!operand.type->is_record()) {
    types.push_back(operand.is_lvalue() ? s.types.lvalue_reference_to(operand.type) : operand.type);
  }
  for (const ConversionFunction& conversion : conversion_functions(s, operand.type, operand.loc)) {
    Function* function = conversion.found.decl->try_as<Function>();
    if (function && !function->is_explicit && is_satisfied(s, *function) && settle_result(s, *function, operand.loc)) {
      types.push_back(function->signature().result);
    }
  }
  return types;
}

QualType value_type(Sema& s, QualType reachable) { return s.types.decay(reachable.non_reference()).unqualified(); }
bool is_modifiable(QualType reachable) {
  return reachable->kind == TypeKind::LValueRef && !reachable.pointee().is_const() && !reachable.pointee()->is_enum();
}

bool suits_arithmetic(Operator op, QualType type) {
  const bool needs_integer =
      op == Operator::Rem || op == Operator::BitNot || (op >= Operator::Shl && op <= Operator::BitOr);
  return needs_integer ? is_integral(type) : is_arithmetic(type) || type->is_vector();
}

void add_unary(Sema& s, CandidateSet& set, Operator op, QualType reachable) {
  const QualType type = value_type(s, reachable);
  if (op >= Operator::Increment && op <= Operator::PostDecrement) {
    const bool can_step = is_object_pointer(type) || (type->is_arithmetic() && !type->is_bool());
    if (can_step && is_modifiable(reachable)) set.add_builtin(reachable, s.types.int_type());
  } else if (type->is_pointer()) {
    if (op == Operator::Plus || (op == Operator::Deref && !type.pointee()->is_void())) set.add_builtin(type, {});
  } else if (op != Operator::Deref && suits_arithmetic(op, type)) {
    set.add_builtin(promoted_type(s, type), {});
  }
}

// Comparisons, and the difference of pointers: both parameters have one type.
void add_symmetric(Sema& s, CandidateSet& set, Operator op, QualType left, QualType right) {
  const bool is_equality = op == Operator::Equal || op == Operator::NotEqual;
  const auto suits = [&](QualType type) {
    if (op == Operator::Sub) return is_object_pointer(type);
    return type->is_pointer() || type->is_enum() || (is_equality && (type->is_member_pointer() || type->is_nullptr()));
  };
  if (!is_equality && (left->is_nullptr() || right->is_nullptr())) return;
  const QualType composite = composite_pointer_type(s, result_of_type(left), result_of_type(right));
  for (const QualType type : {composite ? composite : left, composite ? composite : right}) {
    if (suits(type)) set.add_builtin(type, type);
  }
}

void add_binary(Sema& s, CandidateSet& set, Operator op, QualType reachable, QualType right) {
  const QualType left = value_type(s, reachable), offset = s.types.ptrdiff_type();
  const bool assigns = is_compound_assignment(op);
  if (assigns) {
    if (!is_modifiable(reachable)) return;
    op = without_assignment(op);
  }
  if (op == Operator::ArrowStar) {
    const bool fits = left->is_pointer() && right->is_member_pointer() &&
                      is_same_or_derived(s, left.pointee(), right->as<MemberPointerType>().owner);
    if (fits) set.add_builtin(left, right);
    return;
  }
  const bool adds = op == Operator::Add || op == Operator::Subscript;
  if ((adds || op == Operator::Sub) && is_object_pointer(left)) set.add_builtin(assigns ? reachable : left, offset);
  if (adds && !assigns && is_object_pointer(right)) set.add_builtin(offset, right);
  if (is_comparison(op) || op == Operator::Spaceship || (op == Operator::Sub && !assigns))
    add_symmetric(s, set, op, left, right);
  if (op != Operator::Subscript && suits_arithmetic(op, left) && suits_arithmetic(op, right)) {
    set.add_builtin(assigns ? reachable : promoted_type(s, left), promoted_type(s, right));
  }
}

}  // namespace

void CandidateSet::add_builtin_operators(Operator op) {
  if (op == Operator::Comma || op == Operator::AddressOf || op == Operator::Assign || op == Operator::Arrow ||
      op == Operator::CoAwait)
    return;
  if (op == Operator::LogicalNot || op == Operator::LogicalAnd || op == Operator::LogicalOr) {
    return add_builtin(s_.types.bool_type(), s_.types.bool_type(), true);
  }
  TypeList lefts = reachable_types(s_, *operands_[0]);
  if (op >= Operator::Plus) {
    for (const QualType type : lefts) add_unary(s_, *this, op, type);
    return;
  }
  TypeList rights = reachable_types(s_, *operands_[1]);
  // An operand with only conversion templates may still become a pointer or enumeration like the other, or an offset.
  const QualType unknown = s_.types.void_type();
  if (lefts.empty()) lefts.push_back(unknown);
  if (rights.empty()) rights.push_back(unknown);
  for (const QualType left : lefts) {
    for (const QualType right : rights) add_binary(s_, *this, op, left, value_type(s_, right));
  }
}

}  // namespace quern
