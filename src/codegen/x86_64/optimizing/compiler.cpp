// The optimizing back end's choice of x86-64 code for each operation, and the forms of its operands.
#include "codegen/x86_64/optimizing/compiler.h"

namespace quern::codegen::x86_64 {

std::unique_ptr<FunctionCompiler> Emitter::make_optimizing_compiler() {
  return std::make_unique<optimizing::Compiler>(*this);
}

namespace optimizing {

using enum Mnemonic;

void Compiler::emit_inst(InstId id, const Inst& inst, const Node& node) {
  const Op op = inst.op;
  had_zero_flag_ = std::exchange(sets_zero_flag_, {});
  left_product_ = std::exchange(leaves_product_, {});
  if ((op >= Op::FAdd && op <= Op::FSqrt) || (is_vector(inst.type) && op >= Op::Add && op <= Op::FCmp))
    return emit_float_operation(id, inst, node);
  if (op >= Op::Add && op <= Op::Xor) return emit_arithmetic(id, inst, node);
  if (op >= Op::Shl && op <= Op::RotR) return emit_shift(id, inst, node);
  if ((op >= Op::SDiv && op <= Op::UMulHigh) || op == Op::UMulOverflow) return emit_wide_arithmetic(id, inst, node);
  if (op >= Op::Neg && op <= Op::ByteSwap) return emit_unary(id, inst, node);
  if (op >= Op::SAddOverflow && op <= Op::FCmp) return emit_truth(id, emit_test(node));
  switch (op) {
  case Op::Select: return emit_select(id, inst, node);
  case Op::ZExt:
  case Op::SExt: return emit_extension(id, op == Op::ZExt ? Movzx : Movsx, inst.type, node.type, operand(node, 0));
  case Op::FConvert:
  case Op::SIToF:
  case Op::FToSI: return emit_float_conversion(id, inst, node);
  case Op::Bitcast:
  case Op::Splat:
  case Op::ExtractLane:
  case Op::Shuffle: return emit_lane_operation(id, inst, node);
  case Op::Load:
  case Op::AtomicLoad: return emit_load(id, inst.type, node);
  case Op::Store: return emit_store(node);
  case Op::AtomicStore:
  case Op::AtomicRmw:
  case Op::AtomicCas: return emit_atomic(id, inst, node);
  default: return emit_common(id, inst, node);
  }
}

RegSet Compiler::begin_branch(const Node& node) {
  branch_condition_ = emit_test(node);
  return 0;
}

std::optional<i64> Compiler::immediate(const Place& place, Type type) const {
  const std::optional<i64> value = number_in(place, type);
  return value && fits_i32(*value) ? value : std::nullopt;
}

void Compiler::apply(Mnemonic mnemonic, Size size, Reg to, const Place& from, Type type) {
  if (const std::optional<i64> value = immediate(from, type)) return code_.emit(mnemonic, size, to, Imm{*value});
  // Packed operations want their memory aligned, as constants and homes are.
  if (from.is_memory()) return code_.emit(mnemonic, size, to, from.memory);
  if (from.is_constant() && !is_word(type))
    return code_.emit(mnemonic, size, to, emitter_.constant_memory(from.constant));
  code_.emit(mnemonic, size, to, in_register(from, type));
}

void Compiler::apply(Mnemonic mnemonic, const Memory& to, const Place& from, Type type) {
  if (const std::optional<i64> value = immediate(from, type))
    return code_.emit(mnemonic, exact_size(type), to, Imm{*value});
  code_.emit(mnemonic, exact_size(type), to, in_register(from, type));
}

}  // namespace optimizing
}  // namespace quern::codegen::x86_64
