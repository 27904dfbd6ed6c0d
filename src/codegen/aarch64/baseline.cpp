// The AArch64 part of the baseline back end. It puts operands in registers and leaves the rest to Operations.
#include "codegen/aarch64/operations.h"
#include "codegen/baseline/walk.h"

namespace quern::codegen::aarch64 {
namespace {

// An extension can be part of the load before it.
constexpr baseline::OpSet kTakesMemory = baseline::op_set({ir::Op::ZExt, ir::Op::SExt});

class BaselineCompiler final : public baseline::Compiler {
 public:
  explicit BaselineCompiler(Emitter& emitter)
      : Compiler(emitter, kTakesMemory), target_(emitter), operations_(emitter) {}

 private:
  void emit_block(ir::BlockId block) override;
  void emit_inst(InstId id, const Inst& inst);
  Reg use_operand(Value value);
  bool fold_into_address(InstId id, const Inst& inst);
  void emit_extension(InstId id, const Inst& inst);
  void emit_computation(InstId id, const Inst& inst);
  void emit_test(InstId id, const Inst& inst);
  Test use_test(Value value, bool needs_flags);
  void emit_select(InstId id, const Inst& inst);
  void emit_atomic(InstId id, const Inst& inst);

  Emitter& target_;
  Operations operations_;
  Test pending_test_;
};

[[gnu::always_inline]] inline void BaselineCompiler::emit_inst(InstId id, const Inst& inst) {
  switch (inst.op) {
  case Op::Load: return emit_load(id, inst);
  case Op::Store: return emit_store(inst);
  case Op::ZExt:
  case Op::SExt: return emit_extension(id, inst);
  case Op::Add:
  case Op::Mul:
  case Op::Shl: return inst.type == Type::I64 && fold_into_address(id, inst) ? void() : emit_computation(id, inst);
  case Op::Select: return emit_select(id, inst);
  case Op::AtomicLoad:
  case Op::AtomicStore:
  case Op::AtomicRmw:
  case Op::AtomicCas: return emit_atomic(id, inst);
  case Op::Branch: {
    const Test test = use_test(inst.args[0], false);
    return emit_branch(inst, [&](bool when, Label label) { operations_.jump_if(test, when, label); });
  }
  default:
    if (is_computed(inst.op, inst.type)) return emit_computation(id, inst);
    return is_scalar_test(inst.op) ? emit_test(id, inst) : emit_common(id, inst);
  }
}

void BaselineCompiler::emit_block(ir::BlockId block) {
  walk_block(
      block, [this](InstId id, const Inst& inst) __attribute__((always_inline)) { emit_inst(id, inst); });
}

// Few floating-point constants need to be read from memory.
Reg BaselineCompiler::use_operand(Value value) {
  if (!value.is_constant()) return use_register(value);
  const Reg reg = take(temporaries_for(type_of(value)));
  target_.load_constant(reg, value);
  return reg;
}

bool BaselineCompiler::fold_into_address(InstId id, const Inst& inst) {
  if (inst.op == Op::Add) return fold_address(id, inst);
  if (!inst.args[1].is_small()) return false;
  const i32 number = inst.args[1].small_value();
  return defer_scaled(id, inst, inst.op == Op::Mul ? number : i64{1} << (number & 63));
}

void BaselineCompiler::emit_extension(InstId id, const Inst& inst) {
  const Type from = type_of(inst.args[0]);
  const baseline::Source source = use(inst.args[0]);
  const Reg operand = source.is_memory() ? Reg::None : Reg(to_register(from, source));
  const Reg result = result_register(id);
  if (!source.is_memory()) {
    target_.extend(inst.type, from, inst.op == Op::SExt, result, operand);
  } else if (inst.op == Op::SExt) {
    target_.load_signed(inst.type, from, result, source.memory);
  } else {
    target_.load(from, result, source.memory);
  }
  define(id, result);
}

void BaselineCompiler::emit_computation(InstId id, const Inst& inst) {
  const bool swaps = inst.args[0].is_constant() && has_trait(inst.op, ir::kCommutative);
  const Type from = type_of(inst.args[0]);
  const Reg a = use_operand(inst.args[swaps]);
  Operand b;
  if (operand_count(inst.op) > 1) {
    const std::optional<Operand> immediate = immediate_operand(*function_, inst.op, from, inst.args[!swaps]);
    b = immediate ? *immediate : use_operand(inst.args[!swaps]);
  }
  const Reg result = result_register(id);
  operations_.compute(inst, from, result, a, b);
  define(id, result);
}

void BaselineCompiler::emit_test(InstId id, const Inst& inst) {
  const Comparison comparison{inst.op, inst.cond(), type_of(inst.args[0])};
  const Reg a = use_operand(inst.args[0]);
  const bool is_condition = is_next_condition(id, inst);
  if (is_condition && insts_[inst.next.index].op == Op::Branch && inst.op == Op::ICmp && inst.cond() <= ir::Cond::Ne &&
      comparison.type >= Type::I32 && inst.args[1] == Value::small(comparison.type, 0)) {
    pending_test_ = {Test::Kind::Zero, condition_of(inst.cond()), a, static_cast<u8>(bits_of(comparison.type))};
    return defer(id, PendingKind::Flags, memory_at(a));
  }
  const std::optional<Operand> immediate = immediate_operand(*function_, comparison, inst.args[1]);
  pending_test_ = {Test::Kind::Flags,
                   operations_.compare(comparison, a, immediate ? *immediate : use_operand(inst.args[1]), kScratch)};
  if (is_condition) return defer(id, PendingKind::Flags);
  const Reg result = result_register(id);
  target_.code.emit(Mnemonic::Cset, Size::B32, result, Operand(pending_test_.condition));
  define(id, result);
}

// Tells how to see that the value is not 0.
Test BaselineCompiler::use_test(Value value, bool needs_flags) {
  if (is_pending(value) && pending_kind_ == PendingKind::Flags) return pending_test_;
  const Type type = type_of(value);
  const Reg reg = use_register(value);
  if (!needs_flags && type >= Type::I32) return {Test::Kind::Zero, Condition::Ne, reg, static_cast<u8>(bits_of(type))};
  return {Test::Kind::Flags, operations_.compare({Op::ICmp, ir::Cond::Ne, type}, reg, Imm{0})};
}

void BaselineCompiler::emit_select(InstId id, const Inst& inst) {
  const Condition condition = use_test(inst.args[0], true).condition;
  const Reg if_true = use_operand(inst.args[1]);
  const Reg if_false = use_operand(inst.args[2]);
  const Reg result = result_register(id);
  operations_.select(inst.type, condition, result, if_true, if_false);
  define(id, result);
}

void BaselineCompiler::emit_atomic(InstId id, const Inst& inst) {
  std::array<Reg, 3> operands{};
  for (u32 index = 0; index < operand_count(inst.op); ++index) operands[index] = use_register(inst.args[index]);
  const bool stores = inst.op == Op::AtomicStore;
  const Reg result = stores ? Reg::None : Reg(take(general_temporaries_));
  operations_.atomic(inst, stores ? type_of(inst.args[1]) : inst.type,
                     {result, operands[0], operands[1], operands[2], kScratch});
  if (!stores) define(id, result);
}

}  // namespace

std::unique_ptr<FunctionCompiler> Emitter::make_baseline_compiler() {
  return std::make_unique<BaselineCompiler>(*this);
}

}  // namespace quern::codegen::aarch64
