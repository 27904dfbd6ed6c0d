#include "target/calling_convention.h"

namespace quern {

void AggregateClassifier::merge(u64 eightbyte, ArgumentClass added) {
  using enum ArgumentClass;
  if (eightbyte >= classes_.size()) return;
  ArgumentClass& current = classes_[eightbyte];
  const auto is_x87 = [](ArgumentClass c) { return c == X87 || c == X87Up; };
  if (current == None || current == added) {
    current = added;
  } else if (current == Integer || added == Integer) {
    current = Integer;
  } else if (is_x87(current) || is_x87(added)) {
    in_memory_ = true;
  } else {
    current = Sse;
  }
}

void AggregateClassifier::add_homogeneous(u64 offset, u64 size, MemberKind kind) {
  const bool qualifies = kind == MemberKind::Floating || (kind == MemberKind::Vector && (size == 8 || size == 16));
  const bool differs = filled_places_ != 0 && (kind != members_.kind || size != members_.member_size);
  is_mixed_ |= !qualifies || differs || offset % size != 0 || size_ > size * kMaxHomogeneousMembers;
  if (is_mixed_) return;
  members_ = {kind, static_cast<u32>(size)};
  filled_places_ |= 1 << offset / size;
}

std::optional<AggregateClassifier::Homogeneous> AggregateClassifier::homogeneous() const {
  if (is_mixed_ || filled_places_ == 0 || u64{members_.member_size} * std::popcount(filled_places_) != size_) return {};
  return members_;
}

void AggregateClassifier::add_member(u64 offset, u64 size, MemberKind kind) {
  using enum ArgumentClass;
  if (size == 0) return;
  if (arch_ == Arch::AArch64) return add_homogeneous(offset, size, kind);
  if (offset % size != 0) in_memory_ = true;
  if (in_memory_) return;
  constexpr ArgumentClass kClasses[][2] = {{Integer, Integer}, {Sse, SseUp}, {Sse, SseUp}, {X87, X87Up}};
  const auto [first, second] = kClasses[static_cast<u8>(kind)];
  merge(offset / 8, first);
  if (size > 8) merge(offset / 8 + 1, second);
}

void AggregateClassifier::add_bit_field(u64 bit_offset, u64 bit_width) {
  if (bit_width == 0) return;
  is_mixed_ = true;
  merge(bit_offset / 64, ArgumentClass::Integer);
  merge((bit_offset + bit_width - 1) / 64, ArgumentClass::Integer);
}

std::array<ArgumentClass, 2> AggregateClassifier::classes() const {
  using enum ArgumentClass;
  const auto [first, second] = classes_;
  if (in_memory_ || (second == X87Up) != (first == X87)) return {Memory, Memory};
  return {first, second == SseUp && first != Sse ? Sse : second};
}

// On AArch64 a pair that is aligned to 16 starts at an even register, and no later argument takes the registers that
// one has passed over.
bool ArgumentAssigner::find_registers(Arch arch, u32 integers, u32 vectors, u32 alignment) {
  const u32 integer_count = integer_register_count(arch);
  if (arch == Arch::AArch64 && integers == 2 && alignment == 16) integer_registers += integer_registers % 2;
  if (integer_registers + integers <= integer_count && vector_registers + vectors <= kVectorRegisters) return true;
  if (arch == Arch::AArch64 && integers != 0) integer_registers = integer_count;
  if (arch == Arch::AArch64 && vectors != 0) vector_registers = kVectorRegisters;
  return false;
}

u64 ArgumentAssigner::take_stack(u64 size, u32 alignment) {
  stack_alignment = std::max(stack_alignment, alignment);
  const u64 offset = align_up(stack_size, std::max(alignment, 8u));
  stack_size = offset + align_up(size, 8);
  return offset;
}

}  // namespace quern
