// The System V x86-64 calling convention (psABI 3.2.3): how an aggregate is classified, and which register or stack
// position each argument gets.
#pragma once

#include "base/common.h"

namespace quern {

// The class of one eightbyte.
enum class ArgumentClass : u8 { None, Integer, Sse, SseUp, X87, X87Up, Memory };

// What a scalar member is made of. Complex numbers are two members.
enum class MemberKind : u8 {
  Integer,    // also pointers, enumerations and __int128
  Floating,   // _Float16, float, double, _Float128 and vectors
  LongDouble  // the x87 format
};

// Classifies a struct, union, complex number or vector from its scalar members, given in any order.
class AggregateClassifier {
 public:
  static constexpr u64 kMaxRegisterSize = 16;

  explicit AggregateClassifier(u64 size) : in_memory_(size > kMaxRegisterSize) {}

  // True once further members cannot change the answer, so that large arrays need not be walked.
  bool in_memory() const { return in_memory_; }
  void add_member(u64 offset, u64 size, MemberKind kind);
  void add_bit_field(u64 bit_offset, u64 bit_width);
  // Both classes are Memory, or neither is.
  std::array<ArgumentClass, 2> classes() const;

 private:
  void merge(u64 eightbyte, ArgumentClass added);

  std::array<ArgumentClass, 2> classes_{};
  bool in_memory_;
};

// Hands out argument registers and stack space from left to right.
struct ArgumentAssigner {
  static constexpr u32 kIntegerRegisters = 6;
  static constexpr u32 kVectorRegisters = 8;

  u32 integer_registers = 0;
  u32 vector_registers = 0;
  u64 stack_size = 0;
  u32 stack_alignment = 16;

  // An argument is never split between registers and the stack.
  bool has_registers(u32 integers, u32 vectors) const {
    return integer_registers + integers <= kIntegerRegisters && vector_registers + vectors <= kVectorRegisters;
  }
  // Returns the offset from the stack pointer at the call.
  u64 take_stack(u64 size, u32 alignment);
};

// The layout of va_list and of the register save area that it points to (psABI 3.5.7).
struct VaList {
  static constexpr i32 kIntegerOffset = 0;
  static constexpr i32 kVectorOffset = 4;
  static constexpr i32 kStackArea = 8;
  static constexpr i32 kRegisterArea = 16;
  static constexpr u32 kSize = 24;

  static constexpr u32 kIntegerAreaSize = ArgumentAssigner::kIntegerRegisters * 8;
  static constexpr u32 kRegisterAreaSize = kIntegerAreaSize + ArgumentAssigner::kVectorRegisters * 16;
};

}  // namespace quern
