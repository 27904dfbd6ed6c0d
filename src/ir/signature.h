// Function signatures. Each keeps its C view, one AbiType per parameter, and the machine view that follows from it: a
// flat list of scalar operands, each with its register or stack position. Call, Param and Return instructions use the
// flat view, so a small struct is a few ordinary values to the optimizer. Builder converts between the two.
#pragma once

#include "base/arena.h"
#include "ir/value.h"
#include "target/calling_convention.h"

namespace quern::ir {

// How an I8 or I16 is widened to 32 bits for the other side of a call.
enum class Extension : u8 { None, Zero, Sign };

// A C type, as much of it as the calling convention sees.
struct AbiType {
  enum class Kind : u8 {
    Void,
    Scalar,     // the builder takes and gives it as a value
    Registers,  // an aggregate (the builder takes and gives its address) of up to kMaxParts parts
    Memory,     // an aggregate that is copied to memory, or returned through a hidden pointer
  };

  static constexpr u32 kMaxParts = 4;
  using Parts = std::array<Type, kMaxParts>;

  Kind kind = Kind::Void;
  Extension extension = Extension::None;
  // Scalar: parts[0] is its type. Registers: part n lies at part_offset(n), and is Void if it is not passed.
  Parts parts = {};
  u32 alignment = 1;
  u64 size = 0;
  // Registers, on AArch64: it is aligned to 16 only as a whole, by an attribute, which the convention overlooks.
  bool has_loose_members = false;
  // Memory, on x86-64: it travels in a ymm or zmm register if one is left. See AbiValue::is_staged.
  bool is_wide_vector = false;

  static constexpr AbiType scalar(Type type, Extension extension = Extension::None) {
    return {
        type == Type::Void ? Kind::Void : Kind::Scalar, extension, {type}, std::max(size_of(type), 1u), size_of(type)};
  }
  // A struct, a union, a vector that is not of 16 bytes, or a complex number of any but the x87 format.
  // `member_alignment` is the largest among its direct members.
  static AbiType aggregate(u64 size, u32 alignment, u32 member_alignment, const AggregateClassifier& members);
  // Also the result type of a C++ class that is not trivial for calls. (As a parameter, that is a scalar pointer.)
  static constexpr AbiType memory(u64 size, u32 alignment) { return {Kind::Memory, {}, {}, alignment, size}; }
  static constexpr AbiType complex_long_double() { return {Kind::Registers, {}, {Type::F80, Type::F80}, 16, 32}; }

  bool is_aggregate() const { return kind >= Kind::Registers; }
  u32 part_offset(u32 part) const {
    return part * (parts[0] == Type::Void || is_integer(parts[0]) ? 8 : size_of(parts[0]));
  }
  // The types of the values that stand for it in registers. They differ from `parts` only for a scalar I128.
  Parts flat_parts() const { return parts[0] == Type::I128 ? Parts{Type::I64, Type::I64} : parts; }
  // What its place among the arguments is aligned to.
  u32 argument_alignment(Arch arch) const {
    return arch == Arch::X86_64 ? alignment : std::min(alignment, has_loose_members ? 8u : 16u);
  }
  // How many integer and vector registers an argument takes; none if it always goes on the stack.
  std::array<u32, 2> register_counts() const;
  bool operator==(const AbiType&) const = default;
};

// One operand of a call, or one result.
struct AbiValue {
  enum class Place : u8 {
    IntegerRegister,  // number `index` of the argument registers, or of the result registers
    VectorRegister,
    X87Register,  // results only
    Stack,        // at `offset` from the stack pointer at the call
    StackCopy,    // a pointer: the call copies `size` bytes from it to `offset`, and Param gives the copy's address
  };

  Type type = Type::Void;  // never I128, which travels as two I64, the low one first
  Place place = Place::IntegerRegister;
  Extension extension = Extension::None;
  u8 index = 0;
  u32 alignment = 0;  // StackCopy only
  u64 offset = 0;
  u64 size = 0;  // StackCopy only
  // It is the address of a Memory aggregate's copy, which the caller has made and the callee may change (AArch64).
  bool points_to_copy = false;
  // The IR has no values as wide as ymm and zmm registers, so such an argument is a StackCopy above the real stack
  // arguments, and the hidden pointer of such a result is a Stack operand there. The frames of both sides move the
  // vectors between that memory and register number `index`; the callee has its own copy of the area.
  bool is_staged = false;

  bool is_in_register() const { return place <= Place::VectorRegister; }
};

// Interned by Module::intern_signature. A variadic call has its own, which lists all of its arguments.
struct Signature {
  AbiType result;
  std::span<const AbiType> params;
  u32 fixed_count = 0;       // params before the "..."
  bool is_variadic = false;  // also set for a call without a prototype

  // A Memory result adds a pointer as operand 0. On x86-64 that pointer is the one result.
  std::span<const AbiValue> operands;
  std::span<const AbiValue> results;
  // What the operands use up.
  ArgumentAssigner used;
  std::optional<u64> staging_offset;  // of the first staged operand

  bool has_result_pointer() const { return result.kind == AbiType::Kind::Memory; }
  // Works out the flat view from the C view.
  void assign_places(Arch arch, Arena& arena);
};

}  // namespace quern::ir
