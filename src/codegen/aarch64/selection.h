// Instruction selection for AArch64: addresses, shifts, extensions, multiplications, bit fields and comparisons are
// folded into their users.
#pragma once

#include "codegen/aarch64/operations.h"
#include "codegen/optimizing/selection.h"

namespace quern::codegen::aarch64 {

using namespace codegen::optimizing;

// The value is the address.
inline constexpr Form kAddress = special_form(0);
// An SExt that loads from the address.
inline constexpr Form kSignedLoad = special_form(1);
// The instruction that Details names, of operands 0 and 1, and for a multiplication 2 or zero.
inline constexpr Form kNamed = special_form(2);
// The bit-field instruction that Details names, of operand 0. One that inserts starts from operand 1.
inline constexpr Form kBitField = special_form(3);
// Branches that test operand 0 themselves: all of it, or the bit at Details::position.
inline constexpr Form kZeroTest = special_form(4);
inline constexpr Form kBitTest = special_form(5);
// A Branch that goes on to compare operands 2 and 3 if the first comparison is true; see Details.
inline constexpr Form kTwoTests = special_form(6);

// Node::details
struct Details {
  // A Select's is Csel, or one that changes operand 3 on the way.
  Mnemonic mnemonic = Mnemonic::Csel;
  Shift shift = Shift::None;  // of operand 1
  u8 position = 0;            // the amount of that shift, or the lowest bit of a field
  u8 width = 0;               // of a field, or of the operands of the second test
  u8 widened = 0;             // a bit for each operand: see Comparison::is_widened
  ir::Cond second_cond = ir::Cond::Eq;
  bool is_inverted = false;  // the condition is the opposite of what the flags say
};

inline Details details_of(const Node& node) { return std::bit_cast<Details>(node.details); }

// For Ccmp, or if it is negative, Ccmn.
inline bool is_conditional_immediate(Value value) { return value.is_small() && std::abs(value.small_value()) < 32; }

class Selection final : public optimizing::Selection {
 public:
  Constraints constraints(InstId id) const override;
  u32 constant_cost(InstId id, u32 operand) const override;

 private:
  // The lowest `width` bits of `source` from `position` up.
  struct Field {
    Value source;
    u32 position;
    u32 width;
  };

  bool clears_upper_bits(const Inst& inst) const override;
  void select(Node& node, const Inst& inst) override;
  Address select_address(Value pointer, i32 displacement, Type accessed) override;

  std::optional<u64> mask_of(const Inst& inst) const;
  std::optional<u32> constant_shift(const Inst& inst) const;
  Inst near_definition(Value value) const;
  Inst own_definition(Value value) const { return is_only_for_current(value) ? definition(value) : Inst(); }
  Inst real_extension(Value value) const;
  bool is_zero_extended(Value value) const;

  void select_form(Node& node, const Inst& inst);
  Value fold_shift(Value value, bool may_extend, bool commits);
  void select_arithmetic(Node& node, const Inst& inst);
  bool select_multiplication(Node& node, const Inst& product, Value addend, bool subtracts);
  bool select_bit_field(Node& node, const Inst& inst);
  bool select_insertion(Node& node, const Inst& inst);
  void set_bit_field(Node& node, Mnemonic mnemonic, Type type, const Field& field);
  void select_test(Node& node, Value condition, bool may_test_register);
  bool select_two_tests(Node& node, Value condition);
  void select_choice(Node& node, const Inst& inst);

  Details details_;  // of the current node
};

}  // namespace quern::codegen::aarch64
