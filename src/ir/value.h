// An operand: 32 bits that name an instruction's result, a constant, or the address of a global or a stack slot.
// Constants are canonical within a function, so equal operands mean equal values.
#pragma once

#include "base/id.h"
#include "ir/type.h"

namespace quern::ir {

using InstId = Id<struct InstTag>;
using BlockId = Id<struct BlockTag>;
using SlotId = Id<struct SlotTag>;
using GlobalId = Id<struct GlobalTag>;
using SignatureId = Id<struct SignatureTag>;

class Value {
 public:
  enum class Kind : u8 {
    Inst,
    Constant,  // an index into Function::constants: whatever is not a small integer
    Global,
    Slot,
    SmallI8,  // small integers are held in the operand itself, sign-extended
    SmallI16,
    SmallI32,
    SmallI64,
  };

  static constexpr u32 kKindBits = 3;
  static constexpr u32 kMaxIndex = (u32{1} << (32 - kKindBits)) - 2;

  // No value.
  constexpr Value() = default;
  constexpr Value(InstId id) : bits_(id.index << kKindBits) {}
  constexpr Value(GlobalId id) : Value(Kind::Global, id.index) {}
  constexpr Value(SlotId id) : Value(Kind::Slot, id.index) {}
  constexpr Value(Kind kind, u32 index) : bits_(index << kKindBits | static_cast<u32>(kind)) {}

  static constexpr bool fits_small(i64 value) { return value >= -(i64{1} << 28) && value < (i64{1} << 28); }
  // `type` is a word type, and `value` is sign-extended from it and small. Function::integer takes any value.
  static constexpr Value small(Type type, i32 value) {
    return {static_cast<Kind>(static_cast<u8>(type) + kSmallKindBias), static_cast<u32>(value)};
  }
  static constexpr Value from_bits(u32 bits) {
    Value value;
    value.bits_ = bits;
    return value;
  }

  constexpr explicit operator bool() const { return bits_ != kNoneBits; }
  constexpr bool operator==(const Value&) const = default;
  constexpr u32 bits() const { return bits_; }
  constexpr Kind kind() const { return static_cast<Kind>(bits_ & ((1 << kKindBits) - 1)); }
  constexpr u32 index() const { return bits_ >> kKindBits; }

  constexpr bool is_inst() const { return kind() == Kind::Inst; }
  constexpr bool is_global() const { return kind() == Kind::Global; }
  constexpr bool is_slot() const { return kind() == Kind::Slot; }
  constexpr bool is_small() const { return kind() >= Kind::SmallI8; }
  // A number or a vector of numbers; not an address.
  constexpr bool is_constant() const { return is_small() || (kind() == Kind::Constant && bits_ != kNoneBits); }

  constexpr InstId inst() const { return InstId(index()); }
  constexpr GlobalId global() const { return GlobalId(index()); }
  constexpr SlotId slot() const { return SlotId(index()); }
  constexpr i32 small_value() const { return static_cast<i32>(bits_) >> kKindBits; }
  constexpr Type small_type() const { return static_cast<Type>(static_cast<u8>(kind()) - kSmallKindBias); }

 private:
  static constexpr u8 kSmallKindBias = static_cast<u8>(Kind::SmallI8) - static_cast<u8>(Type::I8);
  static constexpr u32 kNoneBits = ~u32{0} << kKindBits | static_cast<u32>(Kind::Constant);

  u32 bits_ = kNoneBits;
};

}  // namespace quern::ir
