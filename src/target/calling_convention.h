// The calling conventions of System V x86-64 (psABI 3.2.3) and of AArch64 (AAPCS64 6.8): how an aggregate is
// classified, and which register or stack position each argument gets.
#pragma once

#include "target/target.h"

namespace quern {

// The class of one eightbyte on x86-64.
enum class ArgumentClass : u8 { None, Integer, Sse, SseUp, X87, X87Up, Memory };

// What a scalar member is made of. Complex numbers are two members.
enum class MemberKind : u8 {
  Integer,   // also pointers, enumerations and __int128
  Floating,  // in an IEEE format
  Vector,
  LongDouble,  // in the x87 format
};

// Classifies a struct, union, complex number or vector from its scalar members, given in any order.
class AggregateClassifier {
 public:
  static constexpr u64 kMaxRegisterSize = 16;
  static constexpr u64 kMaxHomogeneousMembers = 4;

  // One to four floating-point numbers or vectors of one type, with no padding. AArch64 gives each a register.
  struct Homogeneous {
    MemberKind kind;
    u32 member_size;
  };

  AggregateClassifier(Arch arch, u64 size)
      : arch_(arch),
        size_(size),
        in_memory_(size > kMaxRegisterSize * (arch == Arch::AArch64 ? kMaxHomogeneousMembers : 1)) {}

  Arch arch() const { return arch_; }
  // True once further members cannot change the answer, so that large arrays need not be walked.
  bool in_memory() const { return in_memory_; }
  void add_member(u64 offset, u64 size, MemberKind kind);
  void add_bit_field(u64 bit_offset, u64 bit_width);
  // For x86-64. Both classes are Memory, or neither is.
  std::array<ArgumentClass, 2> classes() const;
  std::optional<Homogeneous> homogeneous() const;

 private:
  void merge(u64 eightbyte, ArgumentClass added);
  void add_homogeneous(u64 offset, u64 size, MemberKind kind);

  Arch arch_;
  u64 size_;
  bool in_memory_;
  std::array<ArgumentClass, 2> classes_{};
  Homogeneous members_{};
  u8 filled_places_ = 0;  // a bit for each member of that type
  bool is_mixed_ = false;
};

// Hands out argument registers and stack space from left to right.
struct ArgumentAssigner {
  static constexpr u32 integer_register_count(Arch arch) { return arch == Arch::AArch64 ? 8 : 6; }
  static constexpr u32 kVectorRegisters = 8;
  // AArch64 passes the address of a result in x8, which counts as one more argument register.
  static constexpr u32 kResultAddressRegister = 8;

  u32 integer_registers = 0;
  u32 vector_registers = 0;
  u64 stack_size = 0;
  u32 stack_alignment = 16;

  // Returns whether the next argument goes in registers, the first of which are then the next ones. An argument is
  // never split between registers and the stack.
  bool find_registers(Arch arch, u32 integers, u32 vectors, u32 alignment);
  // Returns the offset from the stack pointer at the call.
  u64 take_stack(u64 size, u32 alignment);
};

// The layout of x86-64's va_list and of the register save area that it points to (psABI 3.5.7).
struct VaList {
  static constexpr i32 kIntegerOffset = 0;
  static constexpr i32 kVectorOffset = 4;
  static constexpr i32 kStackArea = 8;
  static constexpr i32 kRegisterArea = 16;
  static constexpr u32 kSize = 24;

  static constexpr u32 kIntegerAreaSize = ArgumentAssigner::integer_register_count(Arch::X86_64) * 8;
  static constexpr u32 kRegisterAreaSize = kIntegerAreaSize + ArgumentAssigner::kVectorRegisters * 16;
};

// The same for AArch64 (AAPCS64 12). The offsets count up to 0, from the top of each kind's area.
struct AArch64VaList {
  static constexpr i32 kStackArea = 0;
  static constexpr i32 kIntegerTop = 8;
  static constexpr i32 kVectorTop = 16;
  static constexpr i32 kIntegerOffset = 24;
  static constexpr i32 kVectorOffset = 28;
  static constexpr u32 kSize = 32;

  static constexpr u32 kIntegerAreaSize = ArgumentAssigner::integer_register_count(Arch::AArch64) * 8;
  static constexpr u32 kRegisterAreaSize = kIntegerAreaSize + ArgumentAssigner::kVectorRegisters * 16;
};

constexpr u32 va_list_size(Arch arch) { return arch == Arch::AArch64 ? AArch64VaList::kSize : VaList::kSize; }

}  // namespace quern
