#include "ir/signature.h"

#include "base/small_vector.h"

namespace quern::ir {
namespace {

using Place = AbiValue::Place;

// The smallest type of the class that covers the `size` bytes of an eightbyte.
Type part_type(ArgumentClass kind, u32 size) {
  if (kind == ArgumentClass::Integer) return integer_type(std::bit_ceil(size));
  if (kind != ArgumentClass::Sse) return Type::Void;
  return size <= 2 ? Type::F16 : size <= 4 ? Type::F32 : Type::F64;
}

void add_argument(const AbiType& type, ArgumentAssigner& used, SmallVector<AbiValue, 16>& operands) {
  if (type.kind == AbiType::Kind::Memory) {
    operands.push_back({.type = kPointer,
                        .place = Place::StackCopy,
                        .alignment = type.alignment,
                        .offset = used.take_stack(type.size, type.alignment),
                        .size = type.size});
    return;
  }
  const std::array<Type, 2> parts = type.flat_parts();
  if (parts == std::array{Type::Void, Type::Void}) return;
  const auto [integers, vectors] = type.register_counts();
  const bool in_registers = integers + vectors > 0 && used.has_registers(integers, vectors);
  const u64 offset = in_registers ? 0 : used.take_stack(type.size, type.alignment);
  for (u32 part = 0; part < 2; ++part) {
    if (parts[part] == Type::Void) continue;
    AbiValue& value = operands.push_back({.type = parts[part], .extension = type.extension});
    if (!in_registers) {
      value.place = Place::Stack;
      value.offset = offset + type.part_offset(part);
    } else if (is_integer(parts[part])) {
      value.index = used.integer_registers++;
    } else {
      value.place = Place::VectorRegister;
      value.index = used.vector_registers++;
    }
  }
}

}  // namespace

AbiType AbiType::aggregate(u64 size, u32 alignment, const AggregateClassifier& members) {
  const auto [first, second] = members.classes();
  if (first == ArgumentClass::Memory) return memory(size, alignment);
  AbiType type{Kind::Registers, Extension::None, {}, alignment, size};
  if (first == ArgumentClass::X87) {
    type.parts[0] = Type::F80;
  } else if (second == ArgumentClass::SseUp) {
    type.parts[0] = Type::I64x2;
  } else {
    type.parts = {part_type(first, std::min<u32>(size, 8)), size > 8 ? part_type(second, size - 8) : Type::Void};
  }
  return type;
}

std::array<u32, 2> AbiType::register_counts() const {
  std::array<u32, 2> counts{};
  for (const Type part : flat_parts()) {
    if (part != Type::Void && part != Type::F80) ++counts[is_integer(part) ? 0 : 1];
  }
  return counts;
}

void Signature::assign_places(Arena& arena) {
  SmallVector<AbiValue, 16> values;
  if (has_result_pointer()) add_argument(AbiType::scalar(kPointer), used, values);
  for (const AbiType& param : params) add_argument(param, used, values);
  operands = arena.copy(values);

  values.clear();
  if (has_result_pointer()) values.push_back({.type = kPointer});
  for (const Type part : result.flat_parts()) {
    if (part == Type::Void) continue;
    const Place place = part == Type::F80  ? Place::X87Register
                        : is_integer(part) ? Place::IntegerRegister
                                           : Place::VectorRegister;
    const u8 index = !values.empty() && values[0].place == place;
    values.push_back({.type = part, .place = place, .extension = result.extension, .index = index});
  }
  results = arena.copy(values);
}

}  // namespace quern::ir
