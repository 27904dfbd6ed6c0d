// The built-in unary and binary operators (C17 6.5, C++17 [expr]).
#include "diag/front_diags.h"
#include "front/eval/evaluator.h"
#include "front/sema/conversions.h"
#include "front/sema/expressions.h"
#include "front/sema/overload/operations.h"
#include "front/sema/types.h"
#include "front/sema/wide_bit_fields.h"
#include "front/warn/extensions.h"
#include "front/warn/warnings.h"

namespace quern {

namespace {

QualType truth_type(Sema& s) { return s.cxx ? s.types.bool_type() : s.types.int_type(); }

Expr* report_bad_operands(Sema& s, Operator op, const Expr* left, const Expr* right, SourceLoc loc) {
  return s.error(loc, Diag::InvalidOperands, spelling(op), written_type(*left), written_type(*right));
}

bool needs_integers(Operator op) { return op == Operator::Rem || (op >= Operator::Shl && op <= Operator::BitOr); }
bool is_shift(Operator op) { return op == Operator::Shl || op == Operator::Shr; }
bool is_equality(Operator op) { return op == Operator::Equal || op == Operator::NotEqual; }

bool check_pointer_arithmetic(Sema& s, QualType pointer, SourceLoc loc) {
  const QualType pointee = pointer.pointee();
  if (!pointee->is_void() && !pointee->is_function()) return require_complete(s, pointee, loc, "the operand's target");
  s.report(loc, s.trap ? Diag::BadPointerArithmetic : Diag::PointerArithmeticExtension, pointer);
  return !s.trap;
}

Expr* build_pointer_offset(Sema& s, Operator op, Expr* pointer, Expr* offset, SourceLoc loc) {
  if (!check_pointer_arithmetic(s, pointer->type, loc)) return s.make_error(loc);
  return s.make_binary(ExprKind::PointerOffset, op, pointer->type, loc, pointer, offset);
}

Expr* build_pointer_difference(Sema& s, Expr* left, Expr* right, SourceLoc loc) {
  if (!are_compatible(s, left->type.pointee().unqualified(), right->type.pointee().unqualified())) {
    return report_bad_operands(s, Operator::Sub, left, right, loc);
  }
  if (!check_pointer_arithmetic(s, left->type, loc)) return s.make_error(loc);
  if (size_of(left->type.pointee()) == 0 && !is_variable_length(left->type.pointee())) {
    return s.error(loc, Diag::BadPointerArithmetic, left->type);
  }
  return s.make_binary(ExprKind::PointerDiff, Operator::Sub, s.types.ptrdiff_type(), loc, left, right);
}

// The type in which an operation on two numbers is done.
QualType evaluation_type(Sema& s, QualType a, QualType b) {
  const QualType common = common_arithmetic_type(s, a, b);
  return has_excess_precision(s, common) ? precise_type(s, common) : common;
}

// Converts promoted operands for Mul to BitOr, except the left one if it is not a vector, and returns the type of the
// operation. Null if they do not fit.
QualType prepare_arithmetic(Sema& s, Operator op, Expr*& left, Expr*& right) {
  const QualType a = left->type, b = right->type;
  if (a->is_vector() || b->is_vector()) {
    const QualType vector = unify_vectors(s, left, right);
    return vector && (!needs_integers(op) || vector.element()->is_integer()) ? vector : QualType();
  }
  if (needs_integers(op) ? !is_integral(a) || !is_integral(b) : !is_arithmetic(a) || !is_arithmetic(b)) return {};
  if (is_shift(op)) return a;
  const QualType common = evaluation_type(s, a, b);
  right = convert_scalar(s, right, common->is_complex() && !b->is_complex() ? common.pointee() : common);
  if ((op == Operator::Div || op == Operator::Rem) && right->kind == ExprKind::Integer &&
      right->as<IntegerExpr>().value() == 0 && !s.is_unevaluated) {
    s.report(right->loc, Diag::DivisionByZero);
  }
  return common;
}

Expr* build_arithmetic(Sema& s, Operator op, Expr* left, Expr* right, SourceLoc loc) {
  left = promote(s, left);
  right = promote(s, right);
  const u32 width = is_shift(op) ? narrow_width(left) : unify_if_narrow(s, left, right);
  const QualType a = left->type, b = right->type;
  if ((op == Operator::Add || op == Operator::Sub) && (a->is_pointer() || b->is_pointer())) {
    if (is_integral(b)) return build_pointer_offset(s, op, left, right, loc);
    if (op == Operator::Add && is_integral(a)) return build_pointer_offset(s, op, right, left, loc);
    if (op == Operator::Sub && a->is_pointer() && b->is_pointer()) return build_pointer_difference(s, left, right, loc);
  }
  const QualType type = prepare_arithmetic(s, op, left, right);
  if (!type) return s.error(loc, Diag::InvalidOperands, spelling(op), a, b);
  if (!type->is_vector())
    left = convert_scalar(s, left, type->is_complex() && !a->is_complex() ? type.pointee() : type);
  Expr* result = s.make_binary(ExprKind::Arithmetic, op, type, loc, left, right);
  if (left->kind != ExprKind::Convert || left->as<ConvertExpr>().conversion != Conversion::Load)
    s.has_overflow |= overflows(*result);
  if (width && type->is_integer()) return wrap_at(s, result, width);
  return type->kind == TypeKind::Float || type->is_complex()
             ? convert_scalar(s, result, common_arithmetic_type(s, a, b))
             : result;
}

// The type in which C compares two operands of which one is a pointer. Null if it does not.
QualType pointer_comparison_type(Sema& s, Operator op, const Expr* left, const Expr* right, SourceLoc loc) {
  if (!left->type->is_pointer() && (right->type->is_pointer() || !left->type->is_nullptr())) std::swap(left, right);
  const QualType pointer = left->type, other = right->type;
  if (pointer->is_nullptr() || other->is_nullptr()) {
    return is_equality(op) && is_null_pointer_constant(s, right) ? pointer : QualType();
  }
  if (!pointer->is_pointer()) return {};
  if (other->is_pointer()) {
    const QualType a = pointer.pointee().unqualified(), b = other.pointee().unqualified();
    const bool fits = a == b || (is_equality(op) && (a->is_void() || b->is_void())) || are_compatible(s, a, b);
    if (!fits) s.report(loc, Diag::DistinctPointerComparison, written_type(*left), written_type(*right));
    if (fits && (a->is_function() || b->is_function()) && (!is_equality(op) || a->is_void() || b->is_void()) &&
        !is_null_pointer_constant(s, left) && !is_null_pointer_constant(s, right)) {
      note_extension(s, loc, "this comparison of a pointer to a function");
    }
    return pointer;
  }
  if (!other->is_integer()) return {};
  if (!is_null_pointer_constant(s, right))
    s.report(loc, Diag::PointerIntegerComparison);
  else if (!is_equality(op))
    note_extension(s, loc, "an ordered comparison of a pointer with 0");
  return pointer;
}

// C++ compares values of one scoped enumeration, and pointers in their composite type. Null for anything else.
QualType cxx_comparison_type(Sema& s, Operator op, const Expr* left, const Expr* right) {
  if (left->type == right->type && left->type->is_enum()) return left->type;
  const QualType composite = composite_pointer_type(s, *left, *right);
  return is_equality(op) || (left->type->is_pointer() && right->type->is_pointer()) ? composite : QualType();
}

Expr* build_comparison(Sema& s, Operator op, Expr* left, Expr* right, SourceLoc loc) {
  left = promote(s, left);
  right = promote(s, right);
  unify_if_narrow(s, left, right);
  const QualType a = left->type, b = right->type;
  QualType common;
  if (is_arithmetic(a) && is_arithmetic(b)) {
    common = evaluation_type(s, a, b);
    if (common->is_complex() && !is_equality(op)) common = {};
  } else if (a->is_vector() || b->is_vector()) {
    const QualType vector = unify_vectors(s, left, right);
    if (!vector) return s.error(loc, Diag::InvalidOperands, spelling(op), a, b);
    const QualType mask =
        s.types.vector_of(s.types.integer_of_size(vector.element()->size, true), vector->as<ArrayType>().count);
    return s.make_binary(ExprKind::Compare, op, mask, loc, left, right);
  } else if (s.cxx) {
    common = cxx_comparison_type(s, op, left, right);
    if (common) {
      left = convert_implicitly(s, left, common);
      right = convert_implicitly(s, right, common);
      if (left->is_error() || right->is_error()) return s.make_error(loc);
    }
  } else {
    common = pointer_comparison_type(s, op, left, right, loc);
  }
  if (!common) return report_bad_operands(s, op, left, right, loc);
  return s.make_binary(ExprKind::Compare, op, truth_type(s), loc, convert_scalar(s, left, common),
                       convert_scalar(s, right, common));
}

// What the glvalue is a member, part or lane of; or else itself.
const Expr* enclosing_object(const Expr* glvalue) {
  for (;;) {
    switch (glvalue->kind) {
    case ExprKind::Member: glvalue = glvalue->as<MemberExpr>().object; break;
    case ExprKind::Unary: glvalue = glvalue->as<UnaryExpr>().operand; break;
    case ExprKind::VectorElement: glvalue = glvalue->as<BinaryExpr>().left; break;
    default: return glvalue;
    }
  }
}

// Null unless that is a variable.
Variable* enclosing_variable(const Expr* glvalue) {
  const Expr* whole = enclosing_object(glvalue);
  const bool is_variable = whole->kind == ExprKind::Variable || whole->kind == ExprKind::CompoundLiteral;
  return is_variable ? whole->as<VariableExpr>().variable : nullptr;
}

Expr* build_subscript(Sema& s, Expr* base, Expr* index, SourceLoc loc) {
  if (base->type->is_vector()) {
    index = promote(s, index);
    if (!is_integral(index->type)) return s.error(index->loc, Diag::SubscriptNotInteger, index->type);
    base = materialize(s, base);
    Expr* element = s.make_binary(ExprKind::VectorElement, Operator::Subscript, base->type.element(), loc, base, index);
    element->category = base->category;
    return element;
  }
  const bool is_expiring = s.cxx && base->type->is_array() && !base->is_lvalue();
  // As with gcc, a constant index does not need the address of a register array.
  if (Variable* whole = !s.cxx && base->type->is_array() ? enclosing_variable(base) : nullptr;
      whole && whole->is_register && integer_constant(s, index)) {
    whole->is_address_taken = true;
    base = s.make_convert(Conversion::Decay, base, s.types.decay(base->type));
  }
  base = promote(s, base);
  index = promote(s, index);
  if (index->type->is_pointer()) {
    if (s.cxx && is_integral(base->type) && (has_side_effects(*base) || has_side_effects(*index))) {
      // The operand before the bracket is evaluated first.
      Variable& saved = make_hidden_variable(s, base->type, base, loc);
      Expr* use = s.make_variable(saved, loc);
      return build_let(s, saved, build_subscript(s, index, use, loc));
    }
    std::swap(base, index);
  }
  if (!base->type->is_pointer() || base->type.pointee()->is_function()) {
    return index->is_error() ? index : s.error(loc, Diag::SubscriptNotPointer, base->type);
  }
  if (!is_integral(index->type)) return s.error(index->loc, Diag::SubscriptNotInteger, index->type);
  Expr* address = build_pointer_offset(s, Operator::Add, base, index, loc);
  if (address->is_error()) return address;
  Expr* element = s.make_unary(ExprKind::Deref, is_expiring ? Category::XValue : Category::LValue, base->type.pointee(),
                               loc, address);
  element->op = Operator::Subscript;  // unlike `*`, it can keep a temporary array alive
  return element;
}

// In C++ an assignment or prefix increment is its left operand; in C, a value.
Expr* yield_target(Sema& s, BinaryExpr* assignment) {
  if (s.cxx) {
    assignment->category = Category::LValue;
    assignment->type = assignment->left->type;
  }
  return assignment;
}

Expr* build_assignment(Sema& s, Expr* left, Expr* right, SourceLoc loc) {
  if (!require_modifiable(s, left, "assign to", loc)) return s.make_error(loc);
  right = convert_implicitly(s, right, left->type.unqualified(), {Purpose::Kind::Assignment});
  if (right->is_error()) return right;
  return yield_target(s, s.make_binary(ExprKind::Assign, Operator::Assign, left->type.unqualified(), loc, left, right));
}

// `left = left op right`, with `left` evaluated once.
Expr* build_update_in_steps(Sema& s, Operator op, Expr* left, Expr* right, SourceLoc loc) {
  const bool is_member = left->kind == ExprKind::Member;  // no reference binds to a bit-field
  Expr* object = is_member ? left->as<MemberExpr>().object : left;
  Variable& place = make_hidden_variable(s, s.types.lvalue_reference_to(object->type), object, loc);
  const auto target = [&]() -> Expr* {
    Expr* saved = refer_to_variable(s, place, loc);
    return is_member ? s.make_expr<MemberExpr>(ExprKind::Member, Category::LValue, left->type, loc, saved,
                                               left->as<MemberExpr>().field)
                     : saved;
  };
  Expr* result = build_arithmetic(s, op, target(), right, loc);
  return build_let(s, place, build_assignment(s, target(), result, loc));
}

// Storing the result of any other update cuts off the bits in which narrow arithmetic differs.
bool shows_narrow_arithmetic(Sema& s, Operator op, Expr* left, Expr* right) {
  const bool shows_high_bits = op == Operator::Div || op == Operator::Rem || left->type->is_bool();
  if (!shows_high_bits || left->type.is_atomic()) return false;
  return narrow_width(right) || (bit_field_of(left) && narrow_width(promote(s, left)));
}

// `written` is the operator as the user wrote it, and `op` the arithmetic that it does.
Expr* build_update(Sema& s, Operator written, Operator op, Expr* left, Expr* right, SourceLoc loc) {
  if (!require_modifiable(s, left, "modify", loc)) return s.make_error(loc);
  const QualType target = left->type.unqualified();
  right = promote(s, right);
  const QualType right_type = right->type;
  QualType operation;
  if (target->is_pointer()) {
    if ((op == Operator::Add || op == Operator::Sub) && is_integral(right_type)) {
      if (!check_pointer_arithmetic(s, target, loc)) return s.make_error(loc);
      operation = target;
    }
  } else if (!s.cxx && target->is_integer() &&
             (right_type->is_pointer() ? op == Operator::Add : shows_narrow_arithmetic(s, op, left, right))) {
    // gcc takes `integer += pointer`, with the warning for assigning the sum.
    return build_update_in_steps(s, op, left, right, loc);
  } else if ((target->is_vector() || !right_type->is_vector()) &&
             !(s.cxx && (target->is_enum() || (right_type->is_complex() && !target->is_complex())))) {
    Expr old_value{
        .kind = ExprKind::Uninitialized,
        .type = promoted_type(s, target, left->kind == ExprKind::Conditional ? nullptr : bit_field_of(left))};
    Expr* old = &old_value;
    operation = prepare_arithmetic(s, op, old, right);
  }
  if (!operation) {
    const bool is_step = written >= Operator::Increment;
    return is_step ? s.error(loc, Diag::InvalidOperand, spelling(written), target)
                   : s.error(loc, Diag::InvalidOperands, spelling(written), target, right_type);
  }
  if (target->is_complex() && written >= Operator::Increment) note_feature(s, loc, "stepping a complex number", kNever);
  const bool is_postfix = written == Operator::PostIncrement || written == Operator::PostDecrement;
  auto* update = s.make_binary<UpdateExpr>(ExprKind::Update, op, target, loc, left, right, operation, is_postfix);
  return is_postfix ? update : yield_target(s, update);
}

Expr* build_comma(Sema& s, Expr* left, Expr* right, SourceLoc loc) {
  left = discard(s, left);
  right = s.cxx ? resolve_lone_function(s, right) : rvalue(s, right);
  if (left->is_error() || right->is_error()) return s.make_error(loc);
  Expr* comma = s.make_binary(ExprKind::Comma, Operator::Comma, right->type, loc, left, right);
  comma->category = right->category;
  return keep_narrow(s, comma, right);
}

Expr* build_address(Sema& s, Expr* operand, SourceLoc loc) {
  if (!operand->is_lvalue()) return s.error(loc, Diag::AddressOfValue, operand->type);
  if (const Field* field = bit_field_of(operand)) return s.error(loc, Diag::AddressOfBitField, field);
  if (!take_address(s, operand, loc)) return s.make_error(loc);
  return s.make_unary(ExprKind::AddressOf, Category::PRValue, s.types.pointer_to(operand->type), loc, operand);
}

Expr* build_complex_part(Sema& s, Operator op, Expr* operand, SourceLoc loc) {
  if (operand->type->is_complex()) {
    const QualType part = operand->type.pointee().with(operand->type.qualifiers());
    Expr* result = s.make_unary(ExprKind::Unary, operand->category, part, loc, operand);
    result->op = op;
    return result;
  }
  if (!is_arithmetic(operand->type)) return s.error(loc, Diag::InvalidOperand, spelling(op), operand->type);
  if (op == Operator::RealPart) return operand;
  return build_comma(s, operand, s.make_expr<Expr>(ExprKind::Zero, Category::PRValue, operand->type.unqualified(), loc),
                     loc);
}

Expr* make_unary_operation(Sema& s, Operator op, QualType type, Expr* operand, SourceLoc loc) {
  Expr* result = s.make_unary(ExprKind::Unary, Category::PRValue, type, loc, operand);
  result->op = op;
  return result;
}

Expr* build_sign_or_complement(Sema& s, Operator op, Expr* operand, SourceLoc loc) {
  operand = promote(s, operand);
  const QualType type = operand->type;
  const QualType scalar = type->is_vector() ? type.element() : type;
  const bool fits = op == Operator::BitNot
                        ? is_integral(scalar) || scalar->is_complex()
                        : is_arithmetic(scalar) || (s.cxx && op == Operator::Plus && scalar->is_pointer());
  if (!fits) return s.error(loc, Diag::InvalidOperand, spelling(op), type);
  if (op == Operator::BitNot && scalar->is_complex() && !s.cxx) note_extension(s, loc, "'~' of a complex number");
  if (has_excess_precision(s, type)) {
    Expr* precise = convert_scalar(s, operand, precise_type(s, type));
    return convert_scalar(s, build_sign_or_complement(s, op, precise, loc), type);
  }
  if (op == Operator::Plus) return keep_narrow(s, s.make_convert(Conversion::NoOp, operand, type), operand);
  if (op == Operator::Negate && operand->kind == ExprKind::Integer) {
    const IntegerResult negated = integer_format(type).negate(operand->as<IntegerExpr>().value());
    if (!negated.overflow) return s.make_integer(type, negated.value, loc);
  }
  return wrap_at(s, make_unary_operation(s, op, type, operand, loc), narrow_width(operand));
}

}  // namespace

bool require_modifiable(Sema& s, Expr* target, std::string_view action, SourceLoc loc) {
  const QualType type = target->type;
  if (!target->is_lvalue() || type->is_function()) {
    s.report(loc, Diag::NotAnLvalue, action, type);
  } else if (type->is_array()) {
    s.report(loc, Diag::ModifyingArray, action, type);
  } else if (type.is_const() || (type->is_record() && type.record()->has_const_member)) {
    if (target->kind == ExprKind::Variable) {
      s.report(loc, Diag::ModifyingConstVariable, action, target->as<VariableExpr>().variable, type);
    } else {
      s.report(loc, type.is_const() ? Diag::ModifyingConst : Diag::ModifyingConstMember, action, type);
    }
  } else {
    return (type->alignment != 0 && !type->is_void()) || require_complete(s, type, loc, "the left operand");
  }
  return false;
}

bool take_address(Sema& s, Expr* glvalue, SourceLoc loc) {
  // In C++ more operators yield their operands.
  if (const Expr* whole = enclosing_object(glvalue); s.cxx && whole->is_glvalue()) {
    switch (whole->kind) {
    case ExprKind::MemberPointerAccess: return take_address(s, whole->as<BinaryExpr>().left, loc);
    case ExprKind::Comma: return take_address(s, whole->as<BinaryExpr>().right, loc);
    case ExprKind::Convert: return take_address(s, whole->as<ConvertExpr>().operand, loc);
    case ExprKind::Conditional:
      return take_address(s, whole->as<ConditionalExpr>().if_true, loc) &&
             take_address(s, whole->as<ConditionalExpr>().if_false, loc);
    default: break;
    }
  }
  Variable* variable = enclosing_variable(glvalue);
  if (!variable) return true;
  variable->is_address_taken = true;
  if (!variable->is_register || s.cxx) return true;
  s.report(loc, Diag::AddressOfRegister, *variable);
  return false;
}

Expr* build_builtin_unary(Sema& s, Operator op, Expr* operand, SourceLoc loc) {
  if (operand->is_error()) return operand;
  switch (op) {
  case Operator::AddressOf: return build_address(s, operand, loc);
  case Operator::Deref:
    operand = rvalue(s, operand);
    if (!operand->type->is_pointer() || (s.cxx && operand->type.pointee()->is_void())) {
      return s.error(loc, Diag::DereferencingNonPointer, operand->type);
    }
    return s.make_dereference(operand, loc);
  case Operator::LogicalNot:
    operand = convert_to_condition(s, operand);
    return operand->is_error() ? operand : make_unary_operation(s, op, truth_type(s), operand, loc);
  case Operator::Increment:
  case Operator::PostIncrement:
  case Operator::Decrement:
  case Operator::PostDecrement: {
    const bool is_up = op == Operator::Increment || op == Operator::PostIncrement;
    if (s.cxx && operand->type->is_bool() && (!is_up || s.language.year >= 2017)) {
      return s.error(loc, Diag::InvalidOperand, spelling(op), operand->type);
    }
    Expr* one = s.make_integer(s.types.int_type(), 1, loc);
    return build_update(s, op, is_up ? Operator::Add : Operator::Sub, operand, one, loc);
  }
  case Operator::RealPart:
  case Operator::ImagPart: return build_complex_part(s, op, operand, loc);
  default: return build_sign_or_complement(s, op, operand, loc);
  }
}

Expr* build_builtin_binary(Sema& s, Operator op, Expr* left, Expr* right, SourceLoc loc) {
  if (left->is_error()) return left;
  if (right->is_error()) return right;
  if (op <= Operator::BitOr) return build_arithmetic(s, op, left, right, loc);
  if (op == Operator::Assign) return build_assignment(s, left, right, loc);
  if (is_comparison(op)) return build_comparison(s, op, left, right, loc);
  if (is_compound_assignment(op)) return build_update(s, op, without_assignment(op), left, right, loc);
  switch (op) {
  case Operator::Subscript: return build_subscript(s, left, right, loc);
  case Operator::Comma: return build_comma(s, left, right, loc);
  case Operator::LogicalAnd:
  case Operator::LogicalOr:
    left = convert_to_condition(s, left);
    right = convert_to_condition(s, right);
    if (left->is_error() || right->is_error()) return s.make_error(loc);
    return s.make_binary(ExprKind::Logical, op, truth_type(s), loc, left, right);
  default: return report_bad_operands(s, op, left, right, loc);
  }
}

Expr* build_unary(Sema& s, Operator op, Expr* operand, SourceLoc loc) {
  return s.cxx ? build_cxx_unary(s, op, operand, loc) : build_builtin_unary(s, op, operand, loc);
}

Expr* build_binary(Sema& s, Operator op, Expr* left, Expr* right, SourceLoc loc) {
  return s.cxx ? build_cxx_binary(s, op, left, right, loc) : build_builtin_binary(s, op, left, right, loc);
}

}  // namespace quern
