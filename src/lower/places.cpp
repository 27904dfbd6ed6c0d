// The places that glvalues stand for.
#include "lower/function_lowering.h"

namespace quern::lower {

Place FunctionLowering::locate(const Expr& expr) {
  check_nesting();
  switch (expr.kind) {
  case ExprKind::Variable: return locate_variable(*expr.as<VariableExpr>().variable);
  case ExprKind::Member: {
    const Field& field = *expr.as<MemberExpr>().field;
    const Place place = locate_field(locate(*expr.as<MemberExpr>().object), field);
    return field.type->is_reference() ? pointee_place(load(place, field.type).first, expr.type) : place;
  }
  case ExprKind::Deref: return locate_pointee(*expr.as<UnaryExpr>().operand, expr.type);
  case ExprKind::Function: return {unit_.global_of(*expr.as<FunctionExpr>().function), 1};
  case ExprKind::Bytes: {
    const u32 unit_size = expr.type.base_element()->size;
    return {unit_.string(expr.as<BytesExpr>().bytes, unit_size), unit_size};
  }
  case ExprKind::Convert:
    if (is_conversion(expr, Conversion::NoOp)) {
      const Expr& operand = *expr.as<ConvertExpr>().operand;
      Place place = locate(operand);
      if (operand.type.type() != expr.type.type()) place.flags |= Place::kAliasesAll;
      return place;
    }
    return locate_class_conversion(expr.as<ConvertExpr>());
  case ExprKind::Unary: {
    const Place whole = locate(*expr.as<UnaryExpr>().operand);
    return expr.op == Operator::ImagPart ? advance(whole, expr.type->size) : whole;
  }
  case ExprKind::VectorElement: {
    const auto& element = expr.as<BinaryExpr>();
    Place vector = locate(*element.left);
    vector.flags |= Place::kAliasesAll;
    return locate_element(vector, expr.type, index_value(scalar(*element.right), element.right->type));
  }
  case ExprKind::Comma: return locate(skip_commas(expr));
  case ExprKind::Assign:
  case ExprKind::Update: {
    Place place;
    assign(expr.as<BinaryExpr>(), &place);
    return place;
  }
  case ExprKind::Conditional: {
    Merge merge;
    for_each_arm(expr.as<ConditionalExpr>(), [&](const Expr& arm) { arrive(merge, address(arm)); });
    return pointee_place(join(merge, size_type_).first, expr.type);
  }
  case ExprKind::Call: return pointee_place(call(expr.as<CallExpr>(), nullptr).first, expr.type);
  case ExprKind::Builtin: return pointee_place(builtin(expr.as<BuiltinExpr>()).first, expr.type);
  case ExprKind::CompoundLiteral: {
    const Variable& variable = *expr.as<VariableExpr>().variable;
    if (variable.is_automatic()) bind_hidden(variable);
    return locate_variable(variable);
  }
  case ExprKind::Temporary: return locate_temporary(expr.as<TemporaryExpr>());
  case ExprKind::Let: bind_hidden(*expr.as<LetExpr>().variable); return locate(*expr.as<LetExpr>().body);
  case ExprKind::FullExpression: {
    const u32 depth = cleanups_.size();
    const ScopedValue unconditional(conditional_start_, BlockId());
    const Place place = locate(*expr.as<UnaryExpr>().operand);
    end_full_expression(depth);
    return place;
  }
  case ExprKind::MemberPointerAccess: {
    const Value object = address(*expr.as<BinaryExpr>().left);
    return pointee_place(b_.offset(object, scalar(*expr.as<BinaryExpr>().right)), expr.type);
  }
  case ExprKind::Typeid: return pointee_place(type_info(expr.as<TypeidExpr>()), expr.type);
  case ExprKind::Throw: value(expr); return {word(0), 1};
  default: QUERN_UNREACHABLE("an expression that has no place");
  }
}

Place FunctionLowering::locate_variable(const Variable& variable) {
  Value base = Value::from_bits(variable.lowered);
  if (!variable.is_automatic()) {
    if (variable.storage == Storage::Thread && is_cxx_) run_thread_initializer(variable);
    if (variable.value && variable.type->is_reference() && !variable.is_defined) {
      base = unit_.constant_object(variable);
    } else {
      base = static_address(variable, unit_.global_of(variable));
    }
  } else if (variable.value && is_cxx_ && variable.parent != function_) {
    // A lambda or a local class reads a constant of the function around it.
    base = unit_.constant_object(variable);
  } else if (variable.lowered == 0 && variable.storage != Storage::Parameter && !variable.name) [[unlikely]] {
    // The bound of an array type from an operand that is never evaluated. C leaves its value undefined.
    base = allocate_local(variable).base;
  }
  const QualType type = variable.type;
  if (!type->is_reference()) return {base, align_of(variable, type)};
  return pointee_place(b_.load(kPointer, base, 0, {0, types_.alias_class(*type.type())}), type.pointee());
}

// Looks through address arithmetic, so that what is known of an array or of a punned object is kept.
Place FunctionLowering::locate_pointee(const Expr& pointer, QualType type) {
  switch (pointer.kind) {
  case ExprKind::PointerOffset: {
    const auto& offset = pointer.as<BinaryExpr>();
    if (offset.left->kind == ExprKind::PointerOffset || (type->traits & kVariablyModified)) break;
    const Place first = locate_pointee(*offset.left, type);
    const Value index = index_value(scalar(*offset.right), offset.right->type);
    return locate_element(first, type, offset.op == Operator::Sub ? b_.unary(Op::Neg, index) : index);
  }
  case ExprKind::AddressOf: {
    // Programs step from one member to the next with `(&point.x)[i]`.
    Place place = locate(*pointer.as<UnaryExpr>().operand);
    place.member = 0;
    return place;
  }
  case ExprKind::Convert: {
    const Expr& operand = *pointer.as<ConvertExpr>().operand;
    if (is_conversion(pointer, Conversion::Decay)) return locate(operand);
    if (!is_conversion(pointer, Conversion::NoOp)) break;
    if (operand.kind != ExprKind::AddressOf && !is_conversion(operand, Conversion::Decay)) break;
    // `*(int*)&real` breaks the rules, but plainly means that object.
    Place punned = locate(*operand.as<UnaryExpr>().operand);
    punned.flags = Place::kAliasesAll;
    return punned;
  }
  default: break;
  }
  return pointee_place(scalar(pointer), type);
}

// The field itself, even if it is a reference.
Place FunctionLowering::locate_field(Place object, const Field& field) {
  const Record& record = field.record();
  object.flags &= Place::kAliasesAll | Place::kZeroed;
  if (record.is_union() || record.type->may_alias) object.flags |= Place::kAliasesAll;
  object.member = 0;
  if (field.is_bit_field) {
    const BitFieldUnit unit = bit_field_unit(field);
    Place place = advance(object, unit.offset);
    place.unit_size = unit.size;
    place.bit_shift = unit.shift;
    place.bit_width = unit.width;
    return place;
  }
  if (field.has(Attr::NoUniqueAddress)) object.flags |= Place::kOverlaps;
  if (is_optimizing_ && field.offset < UINT16_MAX && !field.type.base_element()->is_record()) {
    object.member = field.offset + 1;
  }
  return advance(object, field.offset);
}

Place FunctionLowering::locate_temporary(const TemporaryExpr& expr) {
  if (expr.extended_by && !expr.extended_by->is_automatic()) return locate_static_temporary(expr);
  const Place place = temporary(expr.type);
  // In C nothing says which full expression a temporary belongs to.
  if (is_cxx_) start_lifetime(place.base);
  initialize(place, expr.type.unqualified(), *expr.operand);
  if (destructible_class(expr.type)) {
    const bool is_extended = expr.extended_by != nullptr;
    push_conditional_cleanup(
        {.kind = Cleanup::Kind::Destroy, .is_extended = is_extended, .address = place.base, .type = expr.type});
  }
  return place;
}

}  // namespace quern::lower
