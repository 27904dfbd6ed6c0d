// Emits a Switch. A run of cases becomes bit tests if it is short and has few targets, a jump table if it is dense, and
// plain comparisons if there are few; any other is split in two by one comparison.
#pragma once

#include "codegen/emitter.h"

namespace quern::codegen {

class SwitchWriter {
 public:
  void run() { emit(emitter_.function->switch_cases(operands_.inst), operands_.next); }

 protected:
  SwitchWriter(Emitter& emitter, const SwitchOperands& operands)
      : emitter_(emitter), operands_(operands), type_(emitter.function->type_of(operands.inst.args[0])) {}
  ~SwitchWriter() = default;

  static u64 distance(i64 low, i64 high) { return static_cast<u64>(high) - static_cast<u64>(low); }

  // What a target supplies. `cond` is Eq or SGe.
  virtual void jump_if_compares(ir::Cond cond, i64 number, Label target) = 0;
  // Jumps if whether the value is in the range equals `when`. The two below then work on its distance from `low`.
  virtual void jump_if_within(i64 low, i64 high, bool when, Label target) = 0;
  virtual void jump_if_bit_set(u64 mask, Label target) = 0;
  virtual void jump_through(Label table) = 0;

  Emitter& emitter_;
  const SwitchOperands& operands_;
  const ir::Type type_;

 private:
  using Cases = std::span<const ir::SwitchCase>;

  Label target_of(const ir::SwitchCase& range) const { return operands_.targets[range.successor]; }
  Label otherwise() const { return operands_.targets[0]; }
  void emit(Cases cases, Label next);
  void emit_comparisons(Cases cases, Label next);
  bool emit_bit_tests(Cases cases, Label next);
  bool emit_table(Cases cases);
  static std::size_t split_point(Cases cases);
};

}  // namespace quern::codegen
