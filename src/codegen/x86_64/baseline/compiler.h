// The x86-64 part of the baseline back end.
#pragma once

#include "codegen/baseline/values.h"
#include "codegen/x86_64/emitter.h"

namespace quern::codegen::x86_64::baseline {

using namespace codegen::baseline;

class Compiler final : public codegen::baseline::Compiler {
 public:
  explicit Compiler(Emitter& emitter);

 private:
  // compiler.cpp
  void emit_block(ir::BlockId block) override;
  void emit_inst(InstId id, const Inst& inst);
  FloatCondition use_condition(Value value);
  void emit_select(InstId id, const Inst& inst);
  void emit_atomic(InstId id, const Inst& inst);
  void emit_with(Mnemonic mnemonic, Size size, Reg to, const Source& source) {
    if (source.is_immediate()) return code_.emit(mnemonic, size, to, Imm{source.immediate()});
    if (source.is_register()) return code_.emit(mnemonic, size, to, source.reg);
    code_.emit(mnemonic, size, to, source.memory);
  }

  // integers.cpp
  void emit_arithmetic(InstId id, const Inst& inst, Mnemonic mnemonic);
  void emit_and(InstId id, const Inst& inst);
  void emit_multiply(InstId id, const Inst& inst);
  void emit_shift(InstId id, const Inst& inst, Mnemonic mnemonic);
  void emit_wide_arithmetic(InstId id, const Inst& inst);
  void emit_unary(InstId id, const Inst& inst, Mnemonic mnemonic);
  void emit_bit_count(InstId id, const Inst& inst);
  void emit_overflow(InstId id, const Inst& inst);
  void emit_compare(InstId id, const Inst& inst);
  void define_condition(InstId id, const Inst& inst, FloatCondition condition);
  bool narrow_user(InstId id, const Inst& inst, Type from);
  void emit_extension(InstId id, const Inst& inst);

  // floats.cpp
  void emit_sse(InstId id, const Inst& inst);
  void emit_float_operation(InstId id, const Inst& inst);
  void emit_float_compare(InstId id, const Inst& inst);
  void emit_float_conversion(InstId id, const Inst& inst);
  void emit_lane_operation(InstId id, const Inst& inst);
  void push_x87(Value value);
  void define_from_x87(InstId id);
  void push_result(Value value) override;
  void pop_result(InstId id) override { define_from_x87(id); }

  Emitter& target_;
  CodeBuffer& code_;
  FloatCondition pending_condition_{};
};

}  // namespace quern::codegen::x86_64::baseline
