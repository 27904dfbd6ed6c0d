// The baseline compiler's choice of x86-64 code for each operation, and its selects and atomics.
#include "codegen/x86_64/baseline/compiler.h"

#include "codegen/baseline/walk.h"

namespace quern::codegen::x86_64 {

std::unique_ptr<FunctionCompiler> Emitter::make_baseline_compiler() {
  return std::make_unique<baseline::Compiler>(*this);
}

namespace baseline {

using enum Mnemonic;

namespace {

constexpr OpSet kTakesMemory = [] {
  using enum ir::Op;
  return op_set({Add, Sub, And, Or, Xor, ICmp, ZExt, SExt, Branch, FAdd, FSub, FMul, FDiv, FCmp, FConvert, SIToF});
}();

}  // namespace

Compiler::Compiler(Emitter& emitter)
    : codegen::baseline::Compiler(emitter, kTakesMemory), target_(emitter), code_(emitter.code) {}

[[gnu::always_inline]] inline void Compiler::emit_inst(InstId id, const Inst& inst) {
  if (is_vector(inst.type) && inst.op >= Op::Add && inst.op <= Op::FCmp) [[unlikely]] {
    return emit_float_operation(id, inst);
  }
  switch (inst.op) {
  case Op::Load: return emit_load(id, inst);
  case Op::Store: return emit_store(inst);
  case Op::Add: return inst.type == Type::I64 && fold_address(id, inst) ? void() : emit_arithmetic(id, inst, Add);
  case Op::Sub: return emit_arithmetic(id, inst, Sub);
  case Op::And: return emit_and(id, inst);
  case Op::Or: return emit_arithmetic(id, inst, Or);
  case Op::Xor: return emit_arithmetic(id, inst, Xor);
  case Op::Mul: return emit_multiply(id, inst);
  case Op::Shl: return emit_shift(id, inst, Shl);
  case Op::LShr: return emit_shift(id, inst, Shr);
  case Op::AShr: return emit_shift(id, inst, Sar);
  case Op::RotL: return emit_shift(id, inst, Rol);
  case Op::RotR: return emit_shift(id, inst, Ror);
  case Op::SDiv:
  case Op::UDiv:
  case Op::SRem:
  case Op::URem:
  case Op::SMulHigh:
  case Op::UMulHigh:
  case Op::UMulOverflow: return emit_wide_arithmetic(id, inst);
  case Op::Neg: return emit_unary(id, inst, Neg);
  case Op::Not: return emit_unary(id, inst, Not);
  case Op::ByteSwap: return emit_unary(id, inst, Bswap);
  case Op::Clz:
  case Op::Ctz:
  case Op::Popcount: return emit_bit_count(id, inst);
  case Op::SAddOverflow:
  case Op::UAddOverflow:
  case Op::SSubOverflow:
  case Op::USubOverflow:
  case Op::SMulOverflow: return emit_overflow(id, inst);
  case Op::ICmp: return emit_compare(id, inst);
  case Op::Select: return emit_select(id, inst);
  case Op::ZExt:
  case Op::SExt: return emit_extension(id, inst);
  case Op::FAdd:
  case Op::FSub:
  case Op::FMul:
  case Op::FDiv:
  case Op::FNeg:
  case Op::FAbs:
  case Op::FSqrt: return emit_float_operation(id, inst);
  case Op::FCmp: return emit_float_compare(id, inst);
  case Op::FConvert:
  case Op::SIToF:
  case Op::FToSI: return emit_float_conversion(id, inst);
  case Op::Splat:
  case Op::ExtractLane:
  case Op::Shuffle: return emit_lane_operation(id, inst);
  case Op::AtomicLoad:
  case Op::AtomicStore:
  case Op::AtomicRmw:
  case Op::AtomicCas: return emit_atomic(id, inst);
  case Op::Branch: {
    const FloatCondition condition = use_condition(inst.args[0]);
    return emit_branch(inst, [&](bool when, Label label) { target_.jump_if(condition, when, label); });
  }
  default: return emit_common(id, inst);
  }
}

void Compiler::emit_block(ir::BlockId block) {
  walk_block(
      block, [this](InstId id, const Inst& inst) __attribute__((always_inline)) { emit_inst(id, inst); });
}

// Sets the flags, unless they are set already, and tells how they show that the value is not 0.
FloatCondition Compiler::use_condition(Value value) {
  if (is_pending(value) && pending_kind_ == PendingKind::Flags) return pending_condition_;
  const Type type = type_of(value);
  const Source source = use(value);
  if (source.is_memory()) {
    code_.emit(Cmp, exact_size(type), source.memory, Imm{0});
  } else {
    const Reg reg = to_register(type, source);
    code_.emit(Test, exact_size(type), reg, reg);
  }
  return {Condition::Ne};
}

void Compiler::emit_select(InstId id, const Inst& inst) {
  const FloatCondition condition = use_condition(inst.args[0]);
  if (is_word(inst.type) && condition.parity == FloatCondition::Parity::Ignored) {
    const Reg if_true = use_register(inst.args[1]);
    const Reg result = result_from(id, inst.type, inst.args[2]);
    code_.emit(cmovcc(condition.condition), register_size(inst.type), result, if_true);
    return define(id, result);
  }
  const Source if_true = use(inst.args[1]);
  const auto choose = [&](const auto& result) {
    const Label done = code_.new_label();
    target_.jump_if(condition, false, done);
    put(inst.type, result, if_true);
    code_.bind(done);
  };
  if (inst.type == Type::F80) {
    const Memory result = define_in_memory(id);
    use_into(result, inst.args[2]);
    return choose(result);
  }
  const Reg result = result_from(id, inst.type, inst.args[2]);
  choose(result);
  define(id, result);
}

void Compiler::emit_atomic(InstId id, const Inst& inst) {
  if (inst.op == Op::AtomicCas) claim(bit(Reg::Rax));
  const Memory address = use_address(inst.args[0]);
  if (inst.op == Op::AtomicLoad) return define_loaded(id, inst.type, address);
  if (inst.op == Op::AtomicStore && inst.order() != ir::MemoryOrder::Sequential) return use_into(address, inst.args[1]);
  const Size size = exact_size(type_of(inst.args[1]));
  if (inst.op == Op::AtomicCas) {
    const Reg desired = use_register(inst.args[2]);
    use_into(Reg::Rax, inst.args[1]);
    code_.prefix(Prefix::Lock);
    code_.emit(Cmpxchg, size, address, desired);
    return define(id, Reg::Rax);
  }
  const Reg operand = use_writable(inst.args[1]);
  const bool adds = inst.op == Op::AtomicRmw && static_cast<ir::AtomicOp>(inst.imm) == ir::AtomicOp::Add;
  if (adds) code_.prefix(Prefix::Lock);
  code_.emit(adds ? Xadd : Xchg, size, address, operand);
  if (inst.op == Op::AtomicRmw) define(id, operand);
}

}  // namespace baseline
}  // namespace quern::codegen::x86_64
