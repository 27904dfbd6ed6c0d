// Instruction selection for x86-64: addresses, loads, read-modify-write updates and comparisons are folded into their
// users.
#pragma once

#include "codegen/optimizing/selection.h"

namespace quern::codegen::x86_64::optimizing {

using namespace codegen::optimizing;

// The value is the address.
inline constexpr Form kLea = special_form(0);
// A Store that applies `op` and operand 1 to memory.
inline constexpr Form kUpdate = special_form(1);
// A Select that is the minimum or, if `cond` is FGt, the maximum of operands 0 and 1.
inline constexpr Form kExtremum = special_form(2);
// An Add or Sub of operands 0 and 1, and of 1 more if operand 2 is below operand 3, which are of `type`.
inline constexpr Form kWithCarry = special_form(3);

class Selection final : public codegen::optimizing::Selection {
 public:
  Constraints constraints(InstId id) const override;
  u32 constant_cost(InstId id, u32 operand) const override;

 private:
  bool clears_upper_bits(const Inst& inst) const override;
  void select(Node& node, const Inst& inst) override;
  Address select_address(Value pointer, i32 displacement, Type accessed) override;

  void select_arithmetic(Node& node, const Inst& inst);
  void select_store(Node& node, const Inst& inst);
  void select_choice(Node& node, const Inst& inst);
  void select_test(Node& node, Value condition);
  bool select_carry(Node& node, const Inst& inst);
  bool select_lea(Node& node, const Inst& inst);
  void select_operands(Node& node, Value a, Value b, bool folds_a, bool folds_b);
  void select_index(Address& address, Value index);
  bool is_scaled_index(Value value) const;
};

}  // namespace quern::codegen::x86_64::optimizing
