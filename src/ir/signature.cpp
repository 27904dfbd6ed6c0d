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

AbiType classify_for_aarch64(AbiType type, const AggregateClassifier& members) {
  if (const std::optional<AggregateClassifier::Homogeneous> same = members.homogeneous()) {
    const u32 size = same->member_size;
    const Type wide = same->kind == MemberKind::Vector ? Type::I64x2 : Type::F128;
    std::fill_n(type.parts.begin(), type.size / size, size == 16 ? wide : part_type(ArgumentClass::Sse, size));
    return type;
  }
  if (type.size > AggregateClassifier::kMaxRegisterSize) return AbiType::memory(type.size, type.alignment);
  for (u32 done = 0; done < type.size; done += 8) {
    type.parts[done / 8] = part_type(ArgumentClass::Integer, std::min<u32>(type.size - done, 8));
  }
  return type;
}

// On AArch64 it is the receiver that widens a narrow integer.
Extension extension_of(Arch arch, const AbiType& type) {
  return arch == Arch::X86_64 ? type.extension : Extension::None;
}

void add_argument(Arch arch, const AbiType& type, ArgumentAssigner& used, SmallVector<AbiValue, 16>& operands) {
  if (type.kind == AbiType::Kind::Memory && arch == Arch::AArch64) {
    add_argument(arch, AbiType::scalar(kPointer), used, operands);
    operands.back().points_to_copy = true;
    return;
  }
  if (type.is_wide_vector && used.vector_registers < ArgumentAssigner::kVectorRegisters) {
    operands.push_back({.type = kPointer,
                        .place = Place::StackCopy,
                        .index = static_cast<u8>(used.vector_registers++),
                        .alignment = type.alignment,
                        .size = type.size,
                        .is_staged = true});
    return;
  }
  if (type.kind == AbiType::Kind::Memory) {
    operands.push_back({.type = kPointer,
                        .place = Place::StackCopy,
                        .alignment = type.alignment,
                        .offset = used.take_stack(type.size, type.alignment),
                        .size = type.size});
    return;
  }
  const AbiType::Parts parts = type.flat_parts();
  if (parts == AbiType::Parts{}) return;
  const u32 alignment = type.argument_alignment(arch);
  const auto [integers, vectors] = type.register_counts();
  const bool in_registers = integers + vectors > 0 && used.find_registers(arch, integers, vectors, alignment);
  const u64 offset = in_registers ? 0 : used.take_stack(type.size, alignment);
  for (u32 part = 0; part < parts.size(); ++part) {
    if (parts[part] == Type::Void) continue;
    AbiValue& value = operands.push_back({.type = parts[part], .extension = extension_of(arch, type)});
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

AbiType AbiType::aggregate(u64 size, u32 alignment, u32 member_alignment, const AggregateClassifier& members) {
  AbiType type{Kind::Registers, Extension::None, {}, alignment, size};
  if (members.arch() == Arch::AArch64) {
    type.has_loose_members = alignment >= 16 && member_alignment < 16;
    return classify_for_aarch64(type, members);
  }
  const auto [first, second] = members.classes();
  if (first == ArgumentClass::Memory) return memory(size, alignment);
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

void Signature::assign_places(Arch arch, Arena& arena) {
  SmallVector<AbiValue, 16> values;
  if (has_result_pointer() && arch == Arch::AArch64) {
    values.push_back({.type = kPointer, .index = ArgumentAssigner::kResultAddressRegister});
  } else if (result.is_wide_vector) {
    values.push_back({.type = kPointer, .place = Place::Stack, .is_staged = true});
  } else if (has_result_pointer()) {
    add_argument(arch, AbiType::scalar(kPointer), used, values);
  }
  for (const AbiType& param : params) add_argument(arch, param, used, values);
  for (AbiValue& value : values) {
    if (!value.is_staged) continue;
    value.offset = used.take_stack(std::max<u64>(value.size, size_of(kPointer)), 16);
    if (!staging_offset) staging_offset = value.offset;
  }
  operands = arena.copy(values);

  values.clear();
  if (has_result_pointer() && arch == Arch::X86_64) values.push_back({.type = kPointer});
  for (const Type part : result.flat_parts()) {
    if (part == Type::Void) continue;
    const Place place = part == Type::F80  ? Place::X87Register
                        : is_integer(part) ? Place::IntegerRegister
                                           : Place::VectorRegister;
    const u8 index = std::ranges::count(values, place, &AbiValue::place);
    values.push_back({.type = part, .place = place, .extension = extension_of(arch, result), .index = index});
  }
  results = arena.copy(values);
}

}  // namespace quern::ir
