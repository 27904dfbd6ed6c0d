// The x86-64 part of the optimizing back end.
#pragma once

#include "codegen/optimizing/compiler.h"
#include "codegen/x86_64/emitter.h"
#include "codegen/x86_64/optimizing/selection.h"

namespace quern::codegen::x86_64::optimizing {

class Compiler final : public codegen::optimizing::Compiler {
 public:
  explicit Compiler(Emitter& emitter)
      : codegen::optimizing::Compiler(emitter, own_selection_), target_(emitter), code_(emitter.code) {}

 private:
  // compiler.cpp
  void emit_inst(InstId id, const Inst& inst, const Node& node) override;
  RegSet begin_branch(const Node& node) override;
  void jump_on_test(bool when, Label target) override { target_.jump_if(branch_condition_, when, target); }
  std::optional<i64> immediate(const Place& place, Type type) const;
  void apply(Mnemonic mnemonic, Size size, Reg to, const Place& from, Type type);
  void apply(Mnemonic mnemonic, const Memory& to, const Place& from, Type type);

  // integers.cpp
  void emit_two_address(InstId id, Mnemonic mnemonic, Size size, Place a, Place b, bool commutes,
                        std::optional<u8> immediate = {});
  void emit_arithmetic(InstId id, const Inst& inst, const Node& node);
  bool emit_as_three_address(InstId id, const Inst& inst, const Place& a, const Place& b);
  bool is_product_in_rax(const Inst& inst) const;
  void emit_shift(InstId id, const Inst& inst, const Node& node);
  void emit_wide_arithmetic(InstId id, const Inst& inst, const Node& node);
  void emit_unary(InstId id, const Inst& inst, const Node& node);
  void emit_extension(InstId id, Mnemonic mnemonic, Type to, Type from, Place source);
  FloatCondition emit_test(const Node& node);
  void emit_truth(InstId id, FloatCondition condition);
  void emit_select(InstId id, const Inst& inst, const Node& node);
  void emit_store(const Node& node);
  void emit_atomic(InstId id, const Inst& inst, const Node& node);

  // floats.cpp
  void push_x87(const Place& place, Type type);
  void define_from_x87(InstId id);
  void emit_float_operation(InstId id, const Inst& inst, const Node& node);
  FloatCondition emit_float_test(const Node& node);
  void emit_float_conversion(InstId id, const Inst& inst, const Node& node);
  void emit_lane_operation(InstId id, const Inst& inst, const Node& node);
  void push_result(const Place& from) override { push_x87(from, Type::F80); }
  void pop_result(InstId id) override { define_from_x87(id); }
  Mem in_memory(const Place& place, Type type);

  Emitter& target_;
  CodeBuffer& code_;
  Selection own_selection_;
  FloatCondition branch_condition_{};
  InstId sets_zero_flag_;  // the instruction just emitted, if the flag tells whether its value is zero
  InstId had_zero_flag_;   // the same, of the one before
  InstId leaves_product_;  // the instruction just emitted, if it left the low half of its product in rax
  InstId left_product_;    // the same, of the one before
};

}  // namespace quern::codegen::x86_64::optimizing
