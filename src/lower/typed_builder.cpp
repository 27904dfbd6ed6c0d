#include "lower/typed_builder.h"

namespace quern::lower {

TypedBuilder::TypedBuilder(Unit& unit)
    : unit_(unit),
      types_(unit.types),
      b_(unit.module),
      is_cxx_(unit.language.is_cxx()),
      has_exceptions_(unit.language.exceptions),
      is_optimizing_(unit.language.optimize != 0),
      size_type_(unit.type_table().size_type()) {}

void TypedBuilder::branch(Value condition, BlockId& if_true, BlockId& if_false, u8 hint) {
  if (condition.is_constant()) return jump(b_.function().integer_value(condition) != 0 ? if_true : if_false);
  if (!std::exchange(reachable_, false)) return;
  const BlockId taken = block_for(if_true);
  b_.branch(condition, taken, block_for(if_false), hint);
}

void TypedBuilder::arrive(Merge& merge, RValue value) {
  if (!reachable_) return;
  merge.sources.push_back(b_.block());
  if (value.first) merge.firsts.push_back(value.first);
  if (value.second) merge.seconds.push_back(value.second);
  jump(merge.block);
}

RValue TypedBuilder::join(Merge& merge, QualType type) {
  enter(merge.block);
  if (merge.sources.empty()) return zero_value(type);
  const auto meet = [&](std::span<const Value> values) {
    if (values.size() != merge.sources.size()) return Value();
    return values.size() == 1 ? values[0] : b_.phi(b_.type_of(values[0]), merge.sources, values);
  };
  const Value first = meet(merge.firsts);
  return {first, meet(merge.seconds)};
}

// The null value of a scalar or pair. For Memory it is only good for unreachable code.
RValue TypedBuilder::zero_value(QualType type) {
  switch (shape_of(type)) {
  case Shape::Void: return {};
  case Shape::Scalar: return type->is_member_pointer() ? word(-1) : b_.zero(scalar_type(type));
  case Shape::Pair: return {b_.zero(part_type(type)), b_.zero(part_type(type))};
  default: return word(0);
  }
}

Value TypedBuilder::real(IrType type, const Real& value) {
  constexpr FloatFormat kFormats[] = {FloatFormat::Half, FloatFormat::Single, FloatFormat::Double, FloatFormat::X87,
                                      FloatFormat::Quad};
  const FloatFormat format = kFormats[static_cast<u8>(type) - static_cast<u8>(IrType::F16)];
  return b_.constant(type, (value.format() == format ? value : value.convert(format)).bits());
}

// Calls with the entries of `arguments_` from `first_argument` on, and pops them.
RValue TypedBuilder::finish_call(SignatureId signature, Value callee, u32 first_argument, QualType result, u8 flags,
                                 const Place* destination) {
  const Shape shape = shape_of(result);
  Place place;
  if (shape == Shape::Pair || shape == Shape::Memory) place = destination ? *destination : temporary(result);
  const std::span<const Value> passed = std::span(arguments_).subspan(first_argument);
  const Value returned = emit_call(signature, callee, passed, flags, place.base ? address(place) : Value());
  arguments_.truncate(first_argument);
  if (!reachable_) return zero_value(result);
  place.flags |= Place::kAliasesAll;
  return shape == Shape::Pair ? load(place, result) : returned;
}

Value TypedBuilder::emit_call(SignatureId signature, Value callee, std::span<const Value> arguments, u8 flags,
                              Value result) {
  BlockId pad;
  SmallVector<Value, 8> kept;
  if (has_exceptions_ && !(flags & ir::kNoUnwind) && reachable_) {
    // Making the pad may emit calls, which could move the stack that the arguments lie on.
    kept.append(arguments);
    arguments = kept;
    pad = pad_for_call();
  }
  if (types_.depends_on_vector_registers(signature)) {
    signature = types_.with_vector_registers(signature, unit_.vector_register_size(callee, vector_register_size_));
  }
  const Value returned = b_.call(signature, callee, arguments, result, flags, pad);
  if (flags & ir::kNoReturn) stop();
  return returned;
}

Value TypedBuilder::call_library(std::string_view name, IrType result, std::initializer_list<Value> arguments,
                                 u8 flags) {
  if (!reachable_) return result == IrType::Void ? Value() : b_.zero(result);
  SmallVector<ir::AbiType, 6> params;
  for (const Value argument : arguments) params.push_back(ir::AbiType::scalar(b_.type_of(argument)));
  const SignatureId signature = b_.module().intern_signature(ir::AbiType::scalar(result), params);
  return emit_call(signature, unit_.library_function(name), {arguments.begin(), arguments.size()}, flags);
}

}  // namespace quern::lower
