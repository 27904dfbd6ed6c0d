// C's casts, sizeof and alignof.
#include "diag/front_diags.h"
#include "front/layout/layout.h"
#include "front/sema/conversions.h"
#include "front/sema/expressions.h"
#include "front/sema/initializers.h"
#include "front/sema/overload/operations.h"
#include "front/sema/types.h"
#include "front/sema/wide_bit_fields.h"
#include "front/warn/extensions.h"

namespace quern {

namespace {

Expr* cast_to_record(Sema& s, QualType type, Expr* value, SourceLoc loc) {
  note_extension(s, loc, "a cast to a struct or union");
  if (value->type == type) return value;
  if (type.record()->is_union()) {
    for (const Field* field : type.record()->fields) {
      if (!field->is_bit_field && are_compatible(s, field->type.unqualified(), value->type)) {
        return build_union_value(s, *field, value);
      }
    }
  }
  return s.error(loc, Diag::InvalidCast, value->type, type);
}

bool is_scalar_cast_allowed(Sema& s, const Expr* value, QualType to) {
  const QualType from = value->type;
  if (!from->is_scalar() || !to->is_scalar()) return false;
  if (to->is_nullptr()) return is_null_pointer_constant(s, value);
  if (from->is_nullptr()) return to->is_pointer() || to->is_bool();
  if (from->is_pointer()) return to->is_pointer() || to->is_integer();
  return !to->is_pointer() || from->is_integer();
}

Expr* cast_scalar(Sema& s, QualType type, Expr* value, SourceLoc loc) {
  if (!is_scalar_cast_allowed(s, value, type)) return s.error(loc, Diag::InvalidCast, value->type, type);
  const QualType from = value->type;
  if (type->is_pointer() && from->is_integer()) {
    const std::optional<i128> constant = integer_constant(s, value);
    if (constant == 0) return s.make_integer(type, 0, loc);
    if (from->size != type->size && !constant) s.report(loc, Diag::IntegerToPointerSize, from);
  } else if (from->is_pointer() && type->is_integer() && !type->is_bool() && from->size != type->size) {
    s.report(loc, Diag::PointerToIntegerSize, type);
  }
  if (s.is_pedantic && type->is_pointer() && from->is_pointer() &&
      type.pointee()->is_function() != from.pointee()->is_function() && !is_null_pointer_constant(s, value)) {
    note_feature(s, loc, "a cast between pointers to code and to data", kNever);
  }
  // A cast hides a bit-field from the promotions, and ends excess precision.
  if (from == type && (bit_field_of(value) || narrow_width(value) || has_excess_precision(s, type)))
    return s.make_convert(Conversion::NoOp, value, type);
  Expr* converted = convert_scalar(s, value, type);
  if (converted != value && converted->kind == ExprKind::Convert) converted->is_explicit = true;
  return converted;
}

bool check_measurable(Sema& s, QualType type, std::string_view keyword, SourceLoc loc) {
  if (type->is_error()) return false;
  if (type->is_void() || type->is_function()) {
    s.report(loc, s.trap ? Diag::InvalidOperand : Diag::MeasuringVoid, keyword, type);
    return !s.trap;
  }
  return require_complete(s, type, loc, keyword == "sizeof" ? "the operand of sizeof" : "the operand of alignof");
}

Expr* make_size(Sema& s, u64 size, SourceLoc loc) { return s.make_integer(s.types.size_type(), size, loc); }

}  // namespace

Expr* build_cast(Sema& s, QualType type, Expr* operand, SourceLoc loc) {
  if (operand->is_error() || type->is_error()) return s.make_error(loc);
  type = type.unqualified();
  if (type->is_void()) return s.make_convert(Conversion::ToVoid, discard(s, operand), type);
  Expr* value = rvalue(s, operand);
  if (value->is_error() || (!type->is_array() && !require_complete(s, type, loc, "the cast"))) return s.make_error(loc);
  if (type->is_record()) return cast_to_record(s, type, value, loc);
  if (type->is_vector() || value->type->is_vector()) {
    const auto has_plain_bits = [](QualType t) { return t->is_vector() || (t->is_integer() && !t->is_bool()); };
    if (type->size != value->type->size || !has_plain_bits(type) || !has_plain_bits(value->type)) {
      return s.error(loc, Diag::InvalidCast, value->type, type);
    }
    return s.make_convert(Conversion::BitCast, value, type);
  }
  return cast_scalar(s, type, value, loc);
}

Expr* build_sizeof(Sema& s, TypeName name, SourceLoc loc) {
  if (name.type->is_dependent()) return make_dependent_form(s, Form::Sizeof, Operator::None, name.type, {}, loc);
  const QualType type = name.type.non_reference();
  if (!check_measurable(s, type, "sizeof", loc)) return s.make_error(loc);
  if (!is_variable_length(type)) return make_size(s, size_of(type), loc);
  const ArrayType& array = type->as<ArrayType>();
  if (s.cxx && array.count_variable && array.count_variable->parent != s.current_function())
    return s.error(loc, Diag::NotImplemented, "using a variable bound outside its function");
  if (array.bound == ArrayBound::Variable && !array.count_variable) {
    return s.make_expr<Expr>(ExprKind::Uninitialized, Category::PRValue, s.types.size_type(), loc);
  }
  Expr* count =
      array.count_variable ? refer_to_variable(s, *array.count_variable, loc) : make_size(s, array.count, loc);
  return build_builtin_binary(s, Operator::Mul, count, build_sizeof(s, TypeName{type.element()}, loc), loc);
}

Expr* build_sizeof(Sema& s, Expr* operand, SourceLoc loc) {
  if (operand->is_dependent()) return make_dependent_form(s, Form::Sizeof, Operator::None, {}, {&operand, 1}, loc);
  operand = resolve_lone_function(s, operand);
  if (operand->is_glvalue() && bit_field_of(operand)) return s.error(loc, Diag::AppliedToBitField, "sizeof");
  Expr* size = build_sizeof(s, TypeName{operand->type}, loc);
  return is_variable_length(operand->type) ? build_builtin_binary(s, Operator::Comma, operand, size, loc) : size;
}

Expr* build_alignof(Sema& s, TypeName name, SourceLoc loc) {
  if (name.type->is_dependent()) return make_dependent_form(s, Form::Alignof, Operator::None, name.type, {}, loc);
  const QualType type = name.type.non_reference();
  if (!check_measurable(s, type.base_element(), "alignof", loc)) return s.make_error(loc);
  return make_size(s, name.alignment ? name.alignment : align_of(type), loc);
}

Expr* build_alignof(Sema& s, Expr* operand, SourceLoc loc) {
  if (operand->is_dependent()) return make_dependent_form(s, Form::Alignof, Operator::None, {}, {&operand, 1}, loc);
  operand = resolve_lone_function(s, operand);
  TypeName name{operand->type};
  const bool is_variable = operand->kind == ExprKind::Variable || operand->kind == ExprKind::CompoundLiteral;
  if (is_variable && !operand->as<VariableExpr>().variable->type->is_reference()) {
    name.alignment = align_of(*operand->as<VariableExpr>().variable, name.type);
  } else if (operand->kind == ExprKind::Function) {
    return make_size(s, std::max<u32>(1, operand->as<FunctionExpr>().function->attr_values->alignment), loc);
  } else if (operand->kind == ExprKind::Member) {
    const Field& field = *operand->as<MemberExpr>().field;
    if (field.is_bit_field) return s.error(loc, Diag::AppliedToBitField, "alignof");
    name.alignment = field_alignment(field);
  } else if (const Typedef* named = aligning_typedef(*operand)) {
    name.alignment = named->attr_values->alignment;
  }
  return build_alignof(s, name, loc);
}

Expr* evaluate_bounds_before(Sema& s, u32 first, Expr* expr) {
  while (s.pending_bounds.size() > first) {
    Variable& bound = *s.pending_bounds.pop_back();
    // sizeof and alignof do not evaluate a bound that their result does not need.
    if (expr->kind != ExprKind::Integer || (expr->type->traits & kVariablyModified)) expr = build_let(s, bound, expr);
  }
  return expr;
}

}  // namespace quern
