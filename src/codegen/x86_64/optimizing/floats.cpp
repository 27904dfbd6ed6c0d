// Code for floating-point and vector operations. An F80 lives in its home, and is on the x87 stack only within one
// instruction.
#include "codegen/x86_64/optimizing/compiler.h"
#include "codegen/x86_64/scalar_instructions.h"
#include "codegen/x86_64/vector_instructions.h"

namespace quern::codegen::x86_64::optimizing {

using enum Mnemonic;

Mem Compiler::in_memory(const Place& place, Type type) {
  if (place.is_memory()) return place.memory;
  if (place.is_constant() && place.constant.is_constant()) return emitter_.constant_memory(place.constant);
  store(frame_->at(conversion_bytes_), place, type);
  return frame_->at(conversion_bytes_);
}

void Compiler::push_x87(const Place& place, Type type) {
  code_.emit(is_word(type) ? Fild : Fld, memory_size(type), in_memory(place, type));
}

void Compiler::define_from_x87(InstId id) {
  if (!id || !selection_[id].is_needed) return code_.emit(Fstp, Size::None, Reg::St0);
  const Type type = (*function_)[id].type;
  const Memory to = type == Type::F80 ? result_place(id).memory : frame_->at(conversion_bytes_);
  code_.emit(Fstp, memory_size(type), Mem(to));
  define(id, to);
}

// Also all arithmetic on vectors.
void Compiler::emit_float_operation(InstId id, const Inst& inst, const Node& node) {
  const bool is_unary = operand_count(inst.op) == 1;
  if (inst.type == Type::F80) {
    for (u32 index = 0; index < operand_count(inst.op); ++index) push_x87(operand(node, index), inst.type);
    target_.x87_arithmetic(inst.op);
    return define_from_x87(id);
  }
  const bool shifts = inst.op >= Op::Shl && inst.op <= Op::AShr;
  if (!is_unary && !shifts) {
    const VectorInstruction found = *find_vector_instruction(*function_, inst);
    const Place a = operand(node, found.swap_operands);
    const Place b = operand(node, !found.swap_operands);
    return emit_two_address(id, found.mnemonic, Size::None, a, b, has_trait(inst.op, ir::kCommutative),
                            found.immediate);
  }
  const Reg result = result_register(id);
  load(result, operand(node, 0), inst.type);
  if (shifts) {
    const VectorInstruction shift = *find_vector_shift(*function_, inst);
    code_.emit(shift.mnemonic, Size::None, result, Imm{*shift.immediate});
  } else if (inst.op == Op::FNeg || inst.op == Op::FAbs) {
    target_.change_sign(inst.op, inst.type, result);
  } else {
    code_.emit(find_vector_instruction(*function_, inst)->mnemonic, Size::None, result, result);
  }
  define(id, result);
}

// Selection has put the operands in the order that the condition wants.
FloatCondition Compiler::emit_float_test(const Node& node) {
  if (node.type == Type::F80) {
    for (const u32 index : {1, 0}) push_x87(operand(node, index), node.type);
    target_.x87_compare(node.cond);
  } else {
    const Mnemonic mnemonic = float_compare_mnemonic(node.type, node.cond);
    const Reg left = in_register(operand(node, 0), node.type);
    apply(mnemonic, Size::None, left, operand(node, 1), node.type);
  }
  return float_condition(node.cond);
}

void Compiler::emit_float_conversion(InstId id, const Inst& inst, const Node& node) {
  const Type from = node.type;
  if (is_vector(from)) return emit_float_operation(id, inst, node);
  Place source = operand(node, 0);
  if (from == Type::F80 || inst.type == Type::F80) {
    push_x87(source, from);
    if (inst.op != Op::FToSI) return define_from_x87(id);
    target_.x87_to_integer(inst.type, frame_->at(conversion_bytes_));
    return define(id, frame_->at(conversion_bytes_));
  }
  if (source.is_constant()) source = in_register(source, from);
  const Reg result = result_register(id);
  // Clearing the register ends the wait for whatever last wrote the part that a conversion keeps.
  if (inst.op != Op::FToSI && source.reg != result) code_.emit(Xorps, Size::None, result, result);
  const auto [mnemonic, size] = scalar_conversion(inst.type, from);
  apply(mnemonic, size, result, source, from);
  define(id, result);
}

// Also Bitcast, between the two kinds of register.
void Compiler::emit_lane_operation(InstId id, const Inst& inst, const Node& node) {
  if (inst.op == Op::Shuffle) {
    const ShuffleInstruction found = *find_shuffle(*function_, inst);
    return emit_two_address(id, found.mnemonic, Size::None, operand(node, found.first), operand(node, found.second),
                            false, found.immediate);
  }
  const Reg source = in_register(operand(node, 0), node.type);
  const Reg result = result_register(id);
  if (inst.op == Op::Splat) {
    target_.splat(inst.type, result, source);
  } else if (inst.op == Op::Bitcast) {
    target_.move(inst.type, result, source);
  } else {
    target_.extract_lane(inst.type, inst.imm, result, source, kOtherVectorScratch);
  }
  define(id, result);
}

}  // namespace quern::codegen::x86_64::optimizing
