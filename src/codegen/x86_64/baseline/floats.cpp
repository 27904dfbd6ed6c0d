// The baseline compiler's floating-point and vector operations. An F80 lives in memory, and is on the x87 stack only
// within one instruction.
#include "codegen/x86_64/baseline/compiler.h"
#include "codegen/x86_64/scalar_instructions.h"
#include "codegen/x86_64/vector_instructions.h"

namespace quern::codegen::x86_64::baseline {

using enum Mnemonic;

// Takes a floating-point value, or an I32 or I64.
void Compiler::push_x87(Value value) {
  const Type type = type_of(value);
  code_.emit(is_word(type) ? Fild : Fld, memory_size(type), Mem(use_memory(value)));
}

void Compiler::push_result(Value value) { value ? push_x87(value) : code_.emit(Fldz); }

void Compiler::define_from_x87(InstId id) {
  if (!id || state_of(id).uses == 0) return code_.emit(Fstp, Size::None, Reg::St0);
  code_.emit(Fstp, memory_size(insts_[id.index].type), Mem(define_in_memory(id)));
}

void Compiler::emit_sse(InstId id, const Inst& inst) {
  if (inst.op >= Op::Shl && inst.op <= Op::AShr) {
    const VectorInstruction shift = *find_vector_shift(*function_, inst);
    const Reg result = result_from(id, inst.type, inst.args[0]);
    code_.emit(shift.mnemonic, Size::None, result, Imm{*shift.immediate});
    return define(id, result);
  }
  const VectorInstruction found = *find_vector_instruction(*function_, inst);
  if (operand_count(inst.op) == 1) {
    const Reg result = result_from(id, inst.type, inst.args[0]);
    code_.emit(found.mnemonic, Size::None, result, result);
    return define(id, result);
  }
  Source right = use(inst.args[!found.swap_operands]);
  if (is_vector(inst.type)) right = {Source::Kind::Register, to_register(inst.type, right)};
  const Reg result = result_from(id, inst.type, inst.args[found.swap_operands]);
  if (found.immediate) {
    code_.emit(found.mnemonic, Size::None, result, Reg(right.reg), Imm{*found.immediate});
  } else {
    emit_with(found.mnemonic, Size::None, result, right);
  }
  define(id, result);
}

// Also all arithmetic on vectors.
void Compiler::emit_float_operation(InstId id, const Inst& inst) {
  if (inst.type == Type::F80) {
    for (const Value operand : std::span(inst.args, operand_count(inst.op))) push_x87(operand);
    target_.x87_arithmetic(inst.op);
    return define_from_x87(id);
  }
  if (inst.op != Op::FNeg && inst.op != Op::FAbs) return emit_sse(id, inst);
  const Reg result = result_from(id, inst.type, inst.args[0]);
  target_.change_sign(inst.op, inst.type, result);
  define(id, result);
}

void Compiler::emit_float_compare(InstId id, const Inst& inst) {
  const FloatCondition condition = float_condition(inst.cond());
  const Value a = inst.args[condition.swap_operands];
  const Value b = inst.args[!condition.swap_operands];
  const Type type = type_of(a);
  if (type == Type::F80) {
    push_x87(b);
    push_x87(a);
    target_.x87_compare(inst.cond());
  } else {
    const Source right = use(b);
    const Mnemonic mnemonic = float_compare_mnemonic(type, inst.cond());
    emit_with(mnemonic, Size::None, use_register(a), right);
  }
  define_condition(id, inst, condition);
}

void Compiler::emit_float_conversion(InstId id, const Inst& inst) {
  const Type from = type_of(inst.args[0]);
  if (is_vector(from)) return emit_sse(id, inst);
  if (from == Type::F80 || inst.type == Type::F80) {
    push_x87(inst.args[0]);
    if (inst.op != Op::FToSI) return define_from_x87(id);
    const Memory bytes = scratch_memory();
    target_.x87_to_integer(inst.type, bytes);
    return define_loaded(id, inst.type, bytes);
  }
  Source source = use(inst.args[0]);
  if (source.is_immediate()) source = {Source::Kind::Register, to_register(from, source)};
  const Reg result = result_register(id);
  // A conversion into a vector register writes only part of it, and would wait for whatever wrote it last.
  if (inst.op != Op::FToSI && (!source.is_register() || source.reg != result))
    code_.emit(Xorps, Size::None, result, result);
  const auto [mnemonic, size] = scalar_conversion(inst.type, from);
  emit_with(mnemonic, size, result, source);
  define(id, result);
}

void Compiler::emit_lane_operation(InstId id, const Inst& inst) {
  if (inst.op == Op::Shuffle) {
    const ShuffleInstruction found = *find_shuffle(*function_, inst);
    // Each operand has one use counted, whether the shuffle reads it twice or not at all.
    const std::array<Reg, 2> regs{use_register(inst.args[0]), use_register(inst.args[1])};
    const Reg result = result_register(id, found.first == found.second ? 0 : bit(regs[found.second]));
    target_.move(inst.type, result, regs[found.first]);
    code_.emit(found.mnemonic, Size::None, result, regs[found.second],
               found.immediate ? Operand(Imm{*found.immediate}) : Operand());
    return define(id, result);
  }
  const Reg operand = use_register(inst.args[0]);
  const Reg result = result_register(id);
  if (inst.op == Op::Splat) {
    target_.splat(inst.type, result, operand);
  } else {
    target_.extract_lane(inst.type, inst.imm, result, operand, kVectorScratch);
  }
  define(id, result);
}

}  // namespace quern::codegen::x86_64::baseline
