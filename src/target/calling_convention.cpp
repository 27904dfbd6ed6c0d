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

void AggregateClassifier::add_member(u64 offset, u64 size, MemberKind kind) {
  using enum ArgumentClass;
  if (size == 0) return;
  if (offset % size != 0) in_memory_ = true;
  if (in_memory_) return;
  constexpr ArgumentClass kClasses[][2] = {{Integer, Integer}, {Sse, SseUp}, {X87, X87Up}};
  const auto [first, second] = kClasses[static_cast<u8>(kind)];
  merge(offset / 8, first);
  if (size > 8) merge(offset / 8 + 1, second);
}

void AggregateClassifier::add_bit_field(u64 bit_offset, u64 bit_width) {
  if (bit_width == 0) return;
  merge(bit_offset / 64, ArgumentClass::Integer);
  merge((bit_offset + bit_width - 1) / 64, ArgumentClass::Integer);
}

std::array<ArgumentClass, 2> AggregateClassifier::classes() const {
  using enum ArgumentClass;
  const auto [first, second] = classes_;
  if (in_memory_ || (second == X87Up) != (first == X87)) return {Memory, Memory};
  return {first, second == SseUp && first != Sse ? Sse : second};
}

u64 ArgumentAssigner::take_stack(u64 size, u32 alignment) {
  stack_alignment = std::max(stack_alignment, alignment);
  const u64 offset = align_up(stack_size, std::max(alignment, 8u));
  stack_size = offset + align_up(size, 8);
  return offset;
}

}  // namespace quern
