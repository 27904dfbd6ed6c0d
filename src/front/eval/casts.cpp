// Evaluating the conversions that keep an object or its bits, and change how they are seen.
#include "ast/overriders.h"
#include "front/eval/interpreter.h"

namespace quern::eval {

namespace {

// Whether the types differ only in qualifiers, array bounds or noexcept.
bool are_similar(QualType a, QualType b) {
  while (a->kind == b->kind && a->between(TypeKind::Pointer, TypeKind::Array)) {
    a = a.pointee();
    b = b.pointee();
  }
  if (!a->is_function() || !b->is_function()) return a.type() == b.type();
  const auto& first = a->as<FunctionType>();
  const auto& second = b->as<FunctionType>();
  return first.result == second.result && have_equal_parameters(first, second);
}

}  // namespace

bool Interpreter::reinterpret(const ConvertExpr& expr, Value& value) {
  const QualType from = expr.operand->type;
  const QualType to = expr.type;
  if (!evaluate(*expr.operand, value)) return false;
  if (expr.conversion != Conversion::NoOp) {
    const bool is_null = !value.object && value.bits == 0;
    if (rules_.is_strict && !is_null) return fail(expr.loc, Diag::EvalReinterpret);
    return convert_number(from->is_integer() ? from : types_.ptrdiff_type(), to->is_integer() ? to : types_.size_type(),
                          expr.loc, value);
  }
  if (!expr.is_glvalue() && to->is_integer()) return convert_number(from, to, expr.loc, value);
  if (!rules_.is_strict || !value.object || are_similar(from, to)) return true;
  if (expr.is_glvalue() ? !expr.is_explicit : !to->is_pointer() || to.pointee()->is_void()) return true;
  // std::allocator, std::construct_at and std::source_location get their pointers back from `void*`.
  const Object* object = object_of(value);
  const Variable* variable =
      object && object->symbol.kind == Relocation::Kind::Variable ? object->symbol.variable : nullptr;
  const bool is_librarys = (object && object->kind == Object::Kind::Heap) || (variable && variable->is_implicit);
  return (is_librarys && from->is_pointer() && from.pointee()->is_void()) || fail(expr.loc, Diag::EvalReinterpret);
}

bool Interpreter::convert_class(const PathConvertExpr& expr, Value& value) {
  if (!evaluate(*expr.operand, value)) return false;
  if (!expr.is_glvalue() && value == Value{}) return true;
  const auto class_of = [&](QualType type) { return expr.is_glvalue() ? type : type.pointee(); };
  const Object* object = object_of(value);
  if (expr.conversion == Conversion::ToDerived) {
    value = value.at(-expr.offset);
    const bool is_checkable = rules_.is_strict && object && object->type && object->size != Object::kUnknownSize;
    return !is_checkable || reach({0, value.object}, object->type, value, class_of(expr.type), false) ||
           fail(expr.loc, Diag::EvalBadDowncast);
  }
  if (expr.virtual_base) {
    // No class with a virtual base is literal, but a whole variable's layout is known.
    const Record* record = class_of(expr.operand->type).record();
    if (!object || !object->type || object->type.record() != record) return fail(expr.loc, Diag::EvalDynamicType);
    value = value.at(virtual_base_offset(*record, *expr.virtual_base));
  }
  value = value.at(expr.offset);
  return true;
}

bool Interpreter::convert_member_pointer(const PathConvertExpr& expr, Value& value) {
  const u64 delta = expr.conversion == Conversion::MemberPointerToDerived ? expr.offset : -expr.offset;
  if (!evaluate(*expr.operand, value)) return false;
  if (fits_in_value(expr.type)) {
    if (value.bits != kNullDataMember) value = value.at(delta);
    return true;
  }
  const Value place = value.at(kPointerSize);
  Value adjustment;
  return load(place, types_.size_type(), expr.loc, adjustment) &&
         store(place, types_.size_type(), expr.loc, adjustment.at(delta << types_.adjustment_shift()));
}

bool Interpreter::bit_cast(const ConvertExpr& expr, Value& value) {
  Value source;
  if (!materialize(*expr.operand, source)) return false;
  if (fits_in_value(expr.type)) return load(source, expr.type, expr.loc, value);
  return memory_.copy(value, source, data_size_of(expr.type)) || too_large(expr.loc);
}

}  // namespace quern::eval
