#include "front/sema/conversions.h"

#include "ast/constant.h"
#include "base/format.h"
#include "diag/front_diags.h"
#include "diag/overload_diags.h"
#include "front/eval/evaluator.h"
#include "front/sema/classes/classes.h"
#include "front/sema/expressions.h"
#include "front/sema/initializers.h"
#include "front/sema/overload/operations.h"
#include "front/sema/types.h"
#include "front/sema/wide_bit_fields.h"

namespace quern {

namespace {

constexpr u32 kIntWidth = 32;

// The kind of the standard type with this type's rank and signedness.
TypeKind unsigned_counterpart(TypeKind kind) { return static_cast<TypeKind>(static_cast<u8>(kind) + 1); }

QualType real_part(QualType type) { return type->is_complex() ? type.pointee() : type; }

QualType common_real_type(Sema& s, QualType left, QualType right) {
  if (left->kind < right->kind) std::swap(left, right);
  if (left->is_floating() || !left->is_signed || right->is_signed || left->size > right->size) return left;
  return s.types.basic(unsigned_counterpart(left->kind));
}

bool differ_only_in_sign(QualType a, QualType b) {
  if (!a->is_integer() || !b->is_integer() || a->is_bool() || b->is_bool()) return false;
  const auto is_long_long = [](QualType type) { return type->between(TypeKind::LongLong, TypeKind::ULongLong); };
  return a->size == b->size && is_long_long(a) == is_long_long(b);
}

void check_pointer_assignment(Sema& s, const Expr* value, QualType to, const Purpose& purpose) {
  const QualType source = value->type.pointee(), target = to.pointee();
  const QualType bare_source = source.without(kConst | kVolatile | kRestrict);
  const QualType bare_target = target.without(kConst | kVolatile | kRestrict);
  const auto warn = [&](const DiagInfo& diag) {
    if (s.diags.is_enabled(diag, value->loc)) s.report(value->loc, diag, describe(purpose), written_type(*value), to);
  };
  if (source->is_void() || target->is_void()) {
    const bool mixes_code_and_data = source->is_function() || target->is_function();
    if (mixes_code_and_data && !is_null_pointer_constant(s, value)) warn(Diag::FunctionPointerToVoid);
  } else if (!are_compatible(s, bare_source, bare_target)) {
    return warn(differ_only_in_sign(source, target) ? Diag::PointerSignDiffers : Diag::IncompatiblePointers);
  }
  if (source.qualifiers() & ~target.qualifiers() & ~kAtomic) warn(Diag::DiscardsQualifiers);
}

Expr* convert_to_transparent_union(Sema& s, Expr* value, const Record& record) {
  for (const Field* field : record.fields) {
    const QualType member = field->type.unqualified();
    const bool both_point = member->is_pointer() && value->type->is_pointer();
    const bool fits =
        are_compatible(s, member, value->type) || (member->is_pointer() && is_null_pointer_constant(s, value)) ||
        (both_point && (member.pointee()->is_void() || value->type.pointee()->is_void() ||
                        are_compatible(s, member.pointee().unqualified(), value->type.pointee().unqualified())));
    if (fits) return build_union_value(s, *field, member->is_scalar() ? convert_scalar(s, value, member) : value);
  }
  return nullptr;
}

Expr* convert_by_assignment(Sema& s, Expr* value, QualType to, const Purpose& purpose) {
  const QualType from = value->type;
  if (from->is_error() || to->is_error()) return s.make_error(value->loc);
  if (to->alignment == 0 && !require_complete(s, to, value->loc, "the target")) return s.make_error(value->loc);
  if (to->is_arithmetic() && (from->is_arithmetic() || (to->is_bool() && from->is_scalar()))) {
    return convert_scalar(s, value, to);
  }
  if (to->is_pointer() && from->is_pointer()) {
    check_pointer_assignment(s, value, to, purpose);
    return convert_scalar(s, value, to);
  }
  if ((to->is_pointer() || to->is_nullptr()) && is_null_pointer_constant(s, value)) return convert_scalar(s, value, to);
  if ((to->is_pointer() && from->is_integer()) || (to->is_integer() && from->is_pointer())) {
    s.report(value->loc, Diag::IntegerPointerConversion, describe(purpose), written_type(*value), to);
    return convert_scalar(s, value, to);
  }
  if (are_similar_vectors(from, to)) return s.make_convert(Conversion::BitCast, value, to);
  if (to->is_record() && are_compatible(s, from, to)) return s.make_convert(Conversion::NoOp, value, to);
  if (purpose.kind == Purpose::Kind::Argument && to->is_record() && to.record()->has(Attr::TransparentUnion)) {
    if (Expr* converted = convert_to_transparent_union(s, value, *to.record())) return converted;
  }
  if (from->is_void()) return s.error(value->loc, Diag::VoidValueUsed);
  return s.error(value->loc, Diag::IncompatibleTypes, describe(purpose), written_type(*value), to);
}

// As with gcc, a floating constant that is out of an integer's range gives the nearest limit. Null for anything else.
Expr* saturated_constant(Sema& s, const Expr& value, QualType to) {
  const Expr* number = &value;
  if (number->kind == ExprKind::Unary || number->kind == ExprKind::Convert) number = number->as<UnaryExpr>().operand;
  if (number->kind != ExprKind::Floating && number->kind != ExprKind::Integer) return nullptr;
  const std::optional<Real> real = s.evaluator->fold_real(value);
  const IntegerResult result = real ? real->to_integer(integer_format(to)) : IntegerResult{};
  return result.overflow ? s.make_integer(to, result.value, value.loc) : nullptr;
}

// Reading a constant is not a use of its variable, which need have no definition and no capture.
Expr* value_of_constant(Sema& s, const VariableExpr& name) {
  const Variable& variable = *name.variable;
  const QualType type = variable.type.unqualified();
  if (!variable.value || variable.type.qualifiers() != kConst || !type->is_integer() ||
      !variable.value->relocations.empty() || variable.has(Attr::Weak)) {
    return nullptr;
  }
  u128 bits = 0;
  std::copy(variable.value->bytes.begin(), variable.value->bytes.end(), reinterpret_cast<char*>(&bits));
  return s.make_integer(type, integer_format(type).wrap(bits), name.loc);
}

// What C++ reads in its own way. Null for everything else.
Expr* load_in_cxx(Sema& s, Expr* expr) {
  if (expr->is_dependent()) return expr;
  if (expr->kind == ExprKind::Overloads) return rvalue(s, resolve_lone_function(s, expr));
  if (expr->kind == ExprKind::Braces) return s.error(expr->loc, Diag::BracesAsOperand);
  if (expr->kind == ExprKind::MemberPointerAccess && expr->type->is_function()) {
    return s.error(expr->loc, Diag::BoundMemberNotCalled);
  }
  if (!expr->is_glvalue()) return nullptr;
  if (expr->type->is_record()) return copy_initialize(s, expr->type.unqualified(), expr);
  if (expr->kind == ExprKind::Variable) return value_of_constant(s, expr->as<VariableExpr>());
  if (expr->kind != ExprKind::Conditional || !expr->type->is_scalar()) return nullptr;
  const ConditionalExpr& choice = expr->as<ConditionalExpr>();
  s.check_stack(expr->loc);
  return s.make_expr<ConditionalExpr>(ExprKind::Conditional, Category::PRValue, expr->type.unqualified(), expr->loc,
                                      choice.condition, rvalue(s, choice.if_true), rvalue(s, choice.if_false));
}

Expr* convert_in_cxx(Sema& s, Expr* expr, QualType to, const Purpose& purpose) {
  if (expr->is_dependent() || to->is_dependent()) return expr;
  InitTarget target{.purpose = purpose};
  if (purpose.kind == Purpose::Kind::Argument) target.kind = InitTarget::Kind::Argument;
  if (purpose.kind == Purpose::Kind::Return) target.kind = InitTarget::Kind::Result;
  return copy_initialize(s, to.unqualified(), expr, target);
}

Expr* discard_in_cxx(Sema& s, Expr* expr) {
  if (expr->is_dependent()) return expr;
  if (expr->type->kind == TypeKind::Overloads || expr->type->is_function()) return rvalue(s, expr);
  if (!expr->is_glvalue()) return expr->type->is_record() || expr->type->is_array() ? materialize(s, expr) : expr;
  const bool names_object =
      expr->kind == ExprKind::Variable || expr->kind == ExprKind::Member || expr->kind == ExprKind::Deref;
  return names_object && expr->type.is_volatile() && expr->type->is_scalar() ? rvalue(s, expr) : expr;
}

}  // namespace

bool are_similar_vectors(QualType a, QualType b) {
  return a->is_vector() && b->is_vector() && a->size == b->size && a.element()->size == b.element()->size &&
         a.element()->is_integer() == b.element()->is_integer();
}

QualType unify_vectors(Sema& s, Expr*& left, Expr*& right) {
  const QualType vector = left->type->is_vector() ? left->type : right->type;
  const QualType element = vector.element();
  for (Expr** operand : {&left, &right}) {
    const QualType type = (*operand)->type;
    if (type == vector) continue;
    if (type->is_vector()) {
      const bool fits = type->size == vector->size && type.element()->size == element->size &&
                        type.element()->is_integer() == element->is_integer();
      if (!fits) return {};
      *operand = s.make_convert(Conversion::BitCast, *operand, vector);
    } else {
      if (!is_integral(type) && !(type->is_floating() && element->is_floating())) return {};
      *operand = s.make_convert(Conversion::Splat, convert_scalar(s, *operand, element), vector);
    }
  }
  return vector;
}

Expr* load_or_decay(Sema& s, Expr* expr) {
  if (s.cxx) {
    if (Expr* value = load_in_cxx(s, expr)) return value;
  }
  const QualType type = expr->type;
  if (type->is_array() || type->is_function()) {
    expr = materialize(s, expr);
    if (type->is_array() && !take_address(s, expr, expr->loc)) return s.make_error(expr->loc);
    return s.make_convert(Conversion::Decay, expr, s.types.decay(type));
  }
  if (!expr->is_glvalue()) return expr;
  if (type->is_void()) return s.make_convert(Conversion::ToVoid, expr, type.unqualified());
  if (type->alignment == 0 && !require_complete(s, type, expr->loc, "expression")) return s.make_error(expr->loc);
  return s.make_convert(Conversion::Load, expr, type.unqualified());
}

const Field* bit_field_of(const Expr* expr) {
  for (;;) {
    switch (expr->kind) {
    case ExprKind::Member: return expr->as<MemberExpr>().field->is_bit_field ? expr->as<MemberExpr>().field : nullptr;
    case ExprKind::Convert:
      if (expr->as<ConvertExpr>().conversion != Conversion::Load || expr->is_explicit) return nullptr;
      expr = expr->as<ConvertExpr>().operand;
      break;
    case ExprKind::Assign:
    case ExprKind::Update: expr = expr->as<BinaryExpr>().left; break;
    case ExprKind::Comma: expr = expr->as<BinaryExpr>().right; break;
    case ExprKind::Let: expr = expr->as<LetExpr>().body; break;
    case ExprKind::Statements:
      expr = expr->as<StatementsExpr>().result;
      if (!expr) return nullptr;
      break;
    case ExprKind::Conditional:
      if (!expr->is_glvalue()) return nullptr;
      if (const Field* field = bit_field_of(expr->as<ConditionalExpr>().if_true)) return field;
      expr = expr->as<ConditionalExpr>().if_false;
      break;
    default: return nullptr;
    }
  }
}

QualType promoted_type(Sema& s, QualType type, const Field* bit_field) {
  if (!is_integral(type)) return type;
  if (bit_field && bit_field->bit_width <= kIntWidth && !(s.cxx && type->is_enum())) {
    return bit_field->bit_width < kIntWidth || type->is_signed ? s.types.int_type() : s.types.basic(TypeKind::UInt);
  }
  if (type->is_enum()) return type.enumeration()->promoted ? type.enumeration()->promoted : s.types.int_type();
  if (type->kind >= TypeKind::Int) return type.unqualified();
  return type->size * 8 < kIntWidth || type->is_signed ? s.types.int_type() : s.types.basic(TypeKind::UInt);
}

QualType promoted_argument_type(Sema& s, QualType type) {
  return type->kind == TypeKind::Float ? s.types.basic(TypeKind::Double) : promoted_type(s, type);
}

Expr* promote(Sema& s, Expr* expr) {
  const Field* bit_field =
      expr->type->is_integer() && expr->kind != ExprKind::Conditional ? bit_field_of(expr) : nullptr;
  expr = rvalue(s, expr);
  if (!expr->type->is_integer() || (expr->type->kind == TypeKind::Int && !bit_field)) return expr;
  expr = convert_scalar(s, expr, promoted_type(s, expr->type, bit_field));
  return bit_field && bit_field->bit_width > kIntWidth && !s.cxx ? narrow_to_field(s, expr, *bit_field) : expr;
}

Expr* promote_argument(Sema& s, Expr* expr) {
  if (s.cxx && expr->type->is_record()) {
    return s.is_unevaluated ? expr : convert_in_cxx(s, expr, expr->type, {Purpose::Kind::Argument});
  }
  expr = promote(s, expr);
  if (expr->type->is_enum()) return promote(s, convert_scalar(s, expr, expr->type.enumeration()->underlying));
  if (expr->type->is_void()) return s.error(expr->loc, Diag::VoidValueUsed);
  if (expr->type->is_nullptr()) return convert_scalar(s, expr, s.types.void_pointer());
  return expr->type->kind == TypeKind::Float ? convert_scalar(s, expr, s.types.basic(TypeKind::Double)) : expr;
}

QualType common_arithmetic_type(Sema& s, QualType left, QualType right) {
  if (left == right) return left;
  const QualType real = common_real_type(s, real_part(left), real_part(right));
  return left->is_complex() || right->is_complex() ? s.types.complex_of(real) : real;
}

Expr* convert_scalar(Sema& s, Expr* value, QualType to) {
  const QualType from = value->type;
  if (from == to || value->is_error()) return value;
  const bool to_bool = to->is_bool() || (to->is_enum() && to.enumeration()->underlying->is_bool());
  if (value->kind == ExprKind::Integer && from->is_integer()) {
    const i128 number = value->as<IntegerExpr>().value();
    if (to_bool) return s.make_integer(to, number != 0, value->loc);
    if (to->is_integer()) return s.make_integer(to, integer_format(to).wrap(number), value->loc);
    if (to->is_pointer() && number == 0) return s.make_integer(to, 0, value->loc);
  }
  if (has_excess_precision(s, from) && value->kind == ExprKind::Convert && !value->is_explicit &&
      value->as<ConvertExpr>().operand->type == precise_type(s, from)) {
    return convert_scalar(s, value->as<ConvertExpr>().operand, to);
  }
  if (!s.cxx && from->is_floating() && to->is_integer() && !to_bool) {
    if (Expr* limit = saturated_constant(s, *value, to)) return limit;
  }
  Conversion conversion = Conversion::Arithmetic;
  if (to_bool) {
    conversion = Conversion::ToBool;
  } else if (from->is_nullptr() && !to->is_integer()) {
    conversion = Conversion::Null;
  } else if (to->is_pointer()) {
    conversion = from->is_pointer() ? Conversion::NoOp : Conversion::IntegerToPointer;
  } else if (to->is_nullptr() || to->is_member_pointer()) {
    conversion = Conversion::Null;
  } else if (from->is_pointer() || from->is_nullptr()) {
    conversion = Conversion::PointerToInteger;
  }
  return s.make_convert(conversion, value, to);
}

bool is_null_pointer_constant(Sema& s, const Expr* expr) {
  const QualType type = expr->type;
  if (type->is_nullptr()) return true;
  const bool is_zero = expr->kind == ExprKind::Integer && expr->as<IntegerExpr>().value() == 0;
  if (s.language.cxx_at_least(2011)) return is_zero && !expr->is_folded && type->is_integer() && !type->is_bool();
  if (type->is_pointer()) return is_zero && !s.cxx && type.pointee() == s.types.void_type();
  return type->is_integer() && (is_zero || integer_constant(s, expr) == 0);
}

std::string describe(const Purpose& purpose) {
  switch (purpose.kind) {
  case Purpose::Kind::Assignment: return "assignment";
  case Purpose::Kind::Initialization: return "initialization";
  case Purpose::Kind::Return: return "return";
  case Purpose::Kind::Argument: break;
  }
  if (!purpose.callee || !purpose.callee->name) return format("argument {}", purpose.argument + 1);
  return format("argument {} of '{}'", purpose.argument + 1, purpose.callee->name->text());
}

Expr* convert_implicitly(Sema& s, Expr* expr, QualType to, const Purpose& purpose) {
  if (s.cxx) return convert_in_cxx(s, expr, to, purpose);
  Expr* value = rvalue(s, expr);
  to = to.unqualified();
  return value->type == to && !to->is_void() ? value : convert_by_assignment(s, value, to, purpose);
}

Expr* convert_to_condition(Sema& s, Expr* expr) {
  if (s.cxx) {
    if (expr->is_dependent()) return expr;
    return expr->type->is_bool() ? rvalue(s, expr) : direct_initialize(s, s.types.bool_type(), expr);
  }
  Expr* value = rvalue(s, expr);
  return value->type->is_scalar() ? value : s.error(expr->loc, Diag::ScalarRequired, value->type);
}

Expr* discard(Sema& s, Expr* expr) {
  if (s.cxx) return discard_in_cxx(s, expr);
  if (!expr->is_glvalue() || expr->type->is_void()) return expr;
  // Reading is what a volatile object is named for, and an incomplete type cannot be read.
  return expr->type.is_volatile() || expr->type->alignment == 0 ? rvalue(s, expr) : expr;
}

bool note_temporary(Sema& s, QualType type, SourceLoc loc) {
  const Record* record = type.base_element().record();
  if (!record) return true;
  if (!require_complete(s, record->type, loc, "the temporary") || !use_destructor(s, type, loc)) return false;
  s.needs_cleanups |= !record->has_trivial_destructor && !s.is_unevaluated;
  return true;
}

Expr* materialize(Sema& s, Expr* expr) {
  if (expr->is_glvalue() || expr->is_error() || expr->is_dependent()) return expr;
  if (s.cxx && !note_temporary(s, expr->type, expr->loc)) return s.make_error(expr->loc);
  return s.make_unary<TemporaryExpr>(ExprKind::Temporary, Category::XValue, expr->type, expr->loc, expr, nullptr);
}

}  // namespace quern
