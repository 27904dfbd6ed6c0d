// GNU vectors. Those of 16 bytes are IR values; the others are in memory, and are worked on in pieces of 16 bytes where
// that is possible and otherwise lane by lane.
#include "lower/typed_builder.h"

namespace quern::lower {
namespace {

// The IR type of the 16-byte pieces of a vector, or Void.
IrType piece_type(QualType vector, TypeTable& types) {
  if (vector->size < kVectorRegisterSize) return IrType::Void;
  const QualType element = vector.element().unqualified();
  return scalar_type(types.vector_of(element, kVectorRegisterSize / element->size));
}

IrType mask_type(IrType vector) { return ir::vector_type(ir::integer_type(ir::size_of(ir::lane_type(vector)))); }

}  // namespace

Value TypedBuilder::lane(RValue vector, QualType type, u32 index) {
  const IrType element = scalar_type(type.element());
  if (shape_of(type) == Shape::Memory) return b_.load(element, vector.first, i64{index} * ir::size_of(element));
  return b_.emit(Op::ExtractLane, element, vector.first, {}, {}, index);
}

Value TypedBuilder::set_lane(Value vector, QualType type, u32 index, Value value) {
  const IrType whole = scalar_type(type);
  const u32 size = type.element()->size;
  if (whole == IrType::Void) {
    b_.store(value, vector, i64{index} * size);
    return vector;
  }
  if (!vector.is_constant() || !value.is_constant()) return b_.emit(Op::InsertLane, whole, vector, value, {}, index);
  const ir::Function& function = b_.function();
  const u128 mask = low_mask(size * 8) << (index * size * 8);
  const u128 bits = function.constant_bits(value) << (index * size * 8);
  return b_.constant(whole, (function.constant_bits(vector) & ~mask) | (bits & mask));
}

RValue TypedBuilder::splat(Value value, QualType type) {
  const IrType whole = scalar_type(type);
  if (whole != IrType::Void && !value.is_constant()) return b_.emit(Op::Splat, whole, value);
  return make_vector(type, [&](u32) { return value; });
}

RValue TypedBuilder::vector_arithmetic(Operator op, QualType type, RValue left, RValue right, QualType right_type) {
  const Type& element = *type.element().type();
  if (!right_type->is_vector()) right = splat(convert_real(right.first, right_type, &element), type);
  if (shape_of(type) == Shape::Scalar) {
    return real_arithmetic(op, element, left.first, b_.convert(Op::Bitcast, scalar_type(type), right.first));
  }
  const IrType piece = piece_type(type, unit_.type_table());
  if (piece == IrType::Void) {
    return make_vector(type, [&](u32 index) {
      const Value first = lane(left, type, index);
      return real_arithmetic(op, element, first, lane(right, type, index));
    });
  }
  const Value result = temporary(type).base;
  for (u64 offset = 0; offset < type->size; offset += kVectorRegisterSize) {
    const Value first = b_.load(piece, left.first, offset);
    b_.store(real_arithmetic(op, element, first, b_.load(piece, right.first, offset)), result, offset);
  }
  return result;
}

RValue TypedBuilder::vector_compare(Operator op, QualType type, RValue left, RValue right, QualType result_type) {
  const Type& element = *type.element().type();
  if (shape_of(type) == Shape::Scalar) {
    return real_compare(op, element, left.first, right.first, scalar_type(result_type));
  }
  return make_vector(result_type, [&](u32 index) {
    const Value first = lane(left, type, index);
    const Value holds = real_compare(op, element, first, lane(right, type, index), IrType::I32);
    return b_.unary(Op::Neg, b_.resize(scalar_type(result_type.element()), holds, false));
  });
}

RValue TypedBuilder::vector_unary(Operator op, QualType type, RValue operand, QualType result_type) {
  const Type& element = *type.element().type();
  if (op == Operator::LogicalNot) {
    return make_vector(result_type, [&](u32 index) {
      const Value holds = truth(lane(operand, type, index), &element, IrType::I32, Cond::Eq);
      return b_.unary(Op::Neg, b_.resize(scalar_type(result_type.element()), holds, false));
    });
  }
  if (shape_of(type) == Shape::Scalar) return real_unary(op, element, operand.first);
  return make_vector(type, [&](u32 index) { return real_unary(op, element, lane(operand, type, index)); });
}

RValue TypedBuilder::vector_convert(RValue value, QualType from, QualType to) {
  const QualType source = from.element(), target = to.element();
  if (scalar_type(source) == scalar_type(target)) return value;
  if (scalar_type(from) == IrType::I32x4 && scalar_type(to) == IrType::F32x4 && source->is_signed) {
    return b_.convert(Op::SIToF, IrType::F32x4, value.first);
  }
  if (scalar_type(from) == IrType::F32x4 && scalar_type(to) == IrType::I32x4 && target->is_signed) {
    return b_.convert(Op::FToSI, IrType::I32x4, value.first);
  }
  return make_vector(to, [&](u32 index) { return convert_real(lane(value, from, index), source, target); });
}

RValue TypedBuilder::vector_select(RValue condition, QualType condition_type, RValue if_true, RValue if_false,
                                   QualType result_type) {
  const IrType whole = scalar_type(result_type);
  if (whole != IrType::Void && scalar_type(condition_type) == mask_type(whole)) {
    const IrType bits = mask_type(whole);
    const Value is_clear = b_.compare(Cond::Eq, condition.first, b_.zero(bits), bits);
    const Value first = b_.convert(Op::Bitcast, bits, if_true.first);
    const Value difference = b_.binary(Op::Xor, first, b_.convert(Op::Bitcast, bits, if_false.first));
    return b_.convert(Op::Bitcast, whole, b_.binary(Op::Xor, first, b_.binary(Op::And, difference, is_clear)));
  }
  return make_vector(result_type, [&](u32 index) {
    const Value holds = truth(lane(condition, condition_type, index), condition_type.element(), IrType::I32);
    const Value first = lane(if_true, result_type, index);
    return b_.select(holds, first, lane(if_false, result_type, index));
  });
}

// Lane n of the result is lane picks[n] of `first` followed by `second`. The picks are I32 values, taken modulo the
// number of lanes to choose from.
RValue TypedBuilder::vector_shuffle(QualType type, RValue first, RValue second, QualType source_type,
                                    std::span<const Value> picks) {
  const u32 count = lane_count(source_type);
  const auto known = [&](Value pick) { return static_cast<u32>(b_.function().integer_value(pick)) % (2 * count); };
  const bool is_constant = std::all_of(picks.begin(), picks.end(), [](Value pick) { return pick.is_constant(); });
  const IrType whole = scalar_type(type);
  if (is_constant && whole != IrType::Void && whole == scalar_type(source_type)) {
    u128 mask = 0;
    for (u32 index = 0; index < count; ++index) mask |= u128{known(picks[index])} << (index * 8);
    return b_.emit(Op::Shuffle, whole, first.first, second.first, b_.constant(IrType::I8x16, mask));
  }
  if (is_constant) {
    return make_vector(type, [&](u32 index) {
      const u32 pick = known(picks[index]);
      return lane(pick < count ? first : second, source_type, pick % count);
    });
  }
  Place both = temporary(2 * source_type->size, align_of(source_type));
  both.flags = Place::kAliasesAll;
  store(first, both, source_type.unqualified());
  store(second, advance(both, source_type->size), source_type.unqualified());
  const QualType element = type.element().unqualified();
  return make_vector(type, [&](u32 index) {
    const Value pick = b_.resize(IrType::I64, b_.binary(Op::And, picks[index], int32(2 * count - 1)), false);
    return load(locate_element(both, element, pick), element).first;
  });
}

}  // namespace quern::lower
