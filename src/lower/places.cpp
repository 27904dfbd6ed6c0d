// The places that glvalues stand for, and reading and writing them.
#include "lower/function_lowering.h"

namespace quern::lower {
namespace {

// Calls visit(offset, type, position) for the words that make up a bit-field's unit. `position` is that of the word's
// lowest bit, counted from the field's.
template <class Visit>
void for_each_word(const Place& place, Visit visit) {
  for (u32 offset = 0; offset < place.unit_size;) {
    const u32 size = std::bit_floor(std::min<u32>(place.unit_size - offset, kPointerSize));
    visit(offset, ir::integer_type(size), static_cast<int>(offset * 8) - place.bit_shift);
    offset += size;
  }
}

}  // namespace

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

// A typedef can lower the alignment of what a pointer points to and leave no trace in the type, so only classes are
// trusted with more than that of a word.
Place FunctionLowering::pointee_place(Value pointer, QualType type) {
  const u32 alignment = type->is_array() ? align_of(type) : type->alignment;
  return {pointer, type->is_record() ? alignment : std::min<u32>(alignment, kPointerSize)};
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

Place FunctionLowering::locate_element(Place array, QualType element, Value index) {
  const u64 size = size_of(element);
  if (index.is_constant()) return advance(array, static_cast<u64>(b_.function().integer_value(index)) * size);
  array.base = b_.offset(array.base, size == 1 ? index : b_.binary(Op::Mul, index, word(size), signed_flags_));
  array.limit_alignment(size);
  return array;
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

Place FunctionLowering::advance(Place place, i64 bytes) {
  place.limit_alignment(bytes);
  const i64 offset = static_cast<u64>(bytes) + place.offset;
  // Room is left for the small offsets that are added to a place when it is accessed in parts.
  constexpr i64 kFarthest = i64{1} << 30;
  if (offset > -kFarthest && offset < kFarthest) [[likely]] {
    place.offset = static_cast<i32>(offset);
  } else {
    place.base = b_.offset(place.base, offset);
    place.offset = 0;
  }
  return place;
}

// The address of a new slot that holds the value.
Value FunctionLowering::spill(Value value) {
  const u32 size = ir::size_of(b_.type_of(value));
  const Value slot = b_.add_slot(size, size);
  b_.store(value, slot);
  return slot;
}

// A new object that holds the value.
Place FunctionLowering::in_memory(RValue value, QualType type) {
  Place place = temporary(type);
  place.flags = Place::kAliasesAll;
  store(value, place, type.unqualified());
  return place;
}

RValue FunctionLowering::load_special(Place place, QualType type) {
  if (place.is_bit_field()) return load_bit_field(place, type);
  if (type.is_atomic()) return from_bits(atomic_load_bits(address(place), type.unqualified()), type.unqualified());
  switch (shape_of(type)) {
  case Shape::Pair: {
    const QualType part = (type->is_complex() ? type.pointee() : size_type_).with(type.qualifiers());
    const Value first = load(place, part).first;
    return {first, load(advance(place, part->size), part).first};
  }
  case Shape::Memory: {
    const bool is_usable = !type.is_volatile() && place.alignment() >= align_of(type);
    if (is_usable) return address(place);
    const Place aligned = temporary(type);
    copy(aligned, place, size_of(type), type.is_volatile());
    return aligned.base;
  }
  default: return {};
  }
}

RValue FunctionLowering::store_special(RValue value, Place place, QualType type) {
  if (place.is_bit_field()) return store_bit_field(value.first, place, type);
  if (type.is_atomic()) {
    atomic_store(value, address(place), type.unqualified());
  } else if (value.second) {
    const QualType part = (type->is_complex() ? type.pointee() : size_type_).with(type.qualifiers());
    store(value.first, place, part);
    store(value.second, advance(place, part->size), part);
  } else if (value.first) {
    copy(place, {value.first, align_of(type)}, stored_size(place, type), type.is_volatile());
  }
  return value;
}

// How many bytes may be written when the whole object is.
u64 FunctionLowering::stored_size(Place place, QualType type) const {
  const Record* record = type.record();
  if (!record || !is_cxx_) return size_of(type);
  if (record->is_empty) return 0;
  if (place.flags & Place::kBaseObject) return record->non_virtual_size;
  return place.flags & Place::kOverlaps ? record->data_size : type->size;
}

void FunctionLowering::copy(Place to, Place from, u64 size, bool is_volatile) {
  if (size == 0) return;
  const Value target = address(to);
  b_.copy_memory(target, address(from), size, std::min(to.alignment(), from.alignment()), is_volatile);
}

// Extends the low `width` bits over the rest of the value.
Value FunctionLowering::fit_to_width(Value value, u32 width, bool is_signed) {
  const IrType type = b_.type_of(value);
  const u32 spare = ir::bits_of(type) - width;
  if (spare == 0) return value;
  if (!is_signed && ir::is_word(type)) return b_.binary(Op::And, value, b_.integer(type, low_mask64(width)));
  return b_.binary(is_signed ? Op::AShr : Op::LShr, b_.binary(Op::Shl, value, int32(spare)), int32(spare));
}

Value FunctionLowering::load_bit_field(Place place, QualType type) {
  const IrType whole = scalar_type(type);
  Value result;
  for_each_word(place, [&](u32 offset, IrType unit, int position) {
    const Place at = advance(place, offset);
    Value bits = b_.load(unit, at.base, at.offset, {at.alignment(), 0, type.is_volatile()});
    if (position < 0) bits = b_.binary(Op::LShr, bits, int32(-position));
    bits = b_.resize(whole, bits, false);
    if (position > 0) bits = b_.binary(Op::Shl, bits, int32(position));
    result = result ? b_.binary(Op::Or, result, bits) : bits;
  });
  return fit_to_width(result, place.bit_width, type->is_signed);
}

Value FunctionLowering::store_bit_field(Value value, Place place, QualType type) {
  for_each_word(place, [&](u32 offset, IrType unit, int position) {
    const Place at = advance(place, offset);
    const ir::Access access{at.alignment(), 0, type.is_volatile()};
    const u128 field_mask = low_mask(place.bit_width);
    const u64 mask = ir::zero_extend(unit, position < 0 ? field_mask << -position : field_mask >> position);
    Value bits = b_.resize(unit, position > 0 ? b_.binary(Op::LShr, value, int32(position)) : value, false);
    if (position < 0) bits = b_.binary(Op::Shl, bits, int32(-position));
    if (mask != ir::zero_extend(unit, -1)) {
      bits = b_.binary(Op::And, bits, b_.integer(unit, mask));
      const Value kept = b_.binary(Op::And, b_.load(unit, at.base, at.offset, access), b_.integer(unit, ~mask));
      bits = b_.binary(Op::Or, kept, bits);
    }
    b_.store(bits, at.base, at.offset, access);
  });
  return fit_to_width(value, place.bit_width, type->is_signed);
}

}  // namespace quern::lower
