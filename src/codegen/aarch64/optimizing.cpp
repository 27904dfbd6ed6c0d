// The AArch64 part of the optimizing back end: the code for each form that Selection makes.
#include "codegen/aarch64/selection.h"
#include "codegen/optimizing/compiler.h"

namespace quern::codegen::aarch64 {
namespace {

using enum Mnemonic;

class OptimizingCompiler final : public Compiler {
 public:
  explicit OptimizingCompiler(Emitter& emitter)
      : Compiler(emitter, own_selection_), target_(emitter), code_(emitter.code), operations_(emitter) {}

 private:
  // A load or a store that waits to become one instruction with the next.
  struct Access {
    Reg reg;
    Memory base;  // its address less the displacement
    i32 displacement;
    Value stored;
  };

  void emit_inst(InstId id, const Inst& inst, const Node& node) override;
  RegSet begin_branch(const Node& node) override;
  void jump_on_test(bool when, Label target) override { operations_.jump_if(branch_test_, when, target); }

  Reg source(const Node& node, u32 index);
  Reg source_or_zero(const Node& node, u32 index);
  Operand second_source(const Node& node, const std::optional<Operand>& immediate);
  Reg destination(InstId id);

  void emit_computation(InstId id, const Inst& inst, const Node& node);
  void emit_named(InstId id, const Inst& inst, const Node& node);
  void emit_bit_field(InstId id, const Node& node);
  void emit_address(InstId id, const Inst& inst, const Node& node);
  Condition emit_comparison(const Node& node);
  Condition emit_second_comparison(const Node& node, Condition first);
  void emit_select(InstId id, const Inst& inst, const Node& node);
  void emit_atomic(InstId id, const Inst& inst, const Node& node);
  bool pairs_with_next(InstId id, const Inst& inst, const Node& node) const;
  void emit_access(InstId id, const Inst& inst, const Node& node);

  Emitter& target_;
  CodeBuffer& code_;
  Operations operations_;
  Selection own_selection_;
  Test branch_test_;
  std::optional<Access> waiting_;
};

Reg OptimizingCompiler::source(const Node& node, u32 index) {
  const Value value = node.operands[index];
  return in_register(place(value), function_->type_of(value));
}

Reg OptimizingCompiler::source_or_zero(const Node& node, u32 index) {
  const Value value = node.operands[index];
  return !value || (value.is_small() && value.small_value() == 0) ? Reg::Zr : source(node, index);
}

// Operand 1, shifted or extended as the node says.
Operand OptimizingCompiler::second_source(const Node& node, const std::optional<Operand>& immediate) {
  const Details details = details_of(node);
  if (details.shift == Shift::None) return immediate ? *immediate : source(node, 1);
  return shifted(Operand(source(node, 1), details.shift >= Shift::Uxtb ? Size::B32 : Size::None), details.shift,
                 details.position);
}

// For a result that may take the place of any operand.
Reg OptimizingCompiler::destination(InstId id) {
  temporaries_ = 0;
  return result_register(id);
}

void OptimizingCompiler::emit_computation(InstId id, const Inst& inst, const Node& node) {
  const Reg a = source(node, 0);
  const Operand b = node.operands[1]
                        ? second_source(node, immediate_operand(*function_, inst.op, node.type, node.operands[1]))
                        : Operand();
  const Reg result = destination(id);
  operations_.compute(inst, node.type, result, a, b);
  define(id, result);
}

void OptimizingCompiler::emit_named(InstId id, const Inst& inst, const Node& node) {
  const bool multiplies = inst.op <= Op::Mul;
  const Reg a = source(node, 0);
  const Operand b = second_source(node, {});
  const Reg addend = source_or_zero(node, 2);
  const Reg result = destination(id);
  const Mnemonic mnemonic = details_of(node).mnemonic;
  multiplies ? code_.emit(mnemonic, register_size(inst.type), result, a, b.reg, addend)
             : code_.emit(mnemonic, register_size(inst.type), result, a, b);
  define(id, result);
}

void OptimizingCompiler::emit_bit_field(InstId id, const Node& node) {
  const Details details = details_of(node);
  const Reg from = source(node, 0);
  Reg result = node.operands[1] ? Reg(result_register(id)) : destination(id);
  if (node.operands[1]) {
    const Place kept = place(node.operands[1]);
    if (result == from && kept.reg != result) result = temporary();
    load(result, kept, node.type);
  }
  code_.emit(details.mnemonic, register_size(node.type), Operand(result), Operand(from), Operand(Imm{details.position}),
             Operand(Imm{details.width}));
  define(id, result);
}

void OptimizingCompiler::emit_address(InstId id, const Inst& inst, const Node& node) {
  const Memory at = address(node.address);
  const Reg result = destination(id);
  node.form == kAddress ? target_.load_address(result, at) : target_.load_signed(inst.type, node.type, result, at);
  define(id, result);
}

// Afterwards no temporary is taken.
Condition OptimizingCompiler::emit_comparison(const Node& node) {
  const ScopedValue none_taken(temporaries_, 0);
  const u8 widened = details_of(node).widened;
  const Comparison comparison{node.op, node.cond, node.type, {(widened & 1) != 0, (widened & 2) != 0}};
  const Reg a = source(node, 0);
  const Operand b = second_source(node, immediate_operand(*function_, comparison, node.operands[1]));
  return operations_.compare(comparison, a, b, node.op == Op::SMulOverflow ? Reg(temporary()) : Reg::None);
}

Condition OptimizingCompiler::emit_second_comparison(const Node& node, Condition first) {
  // By condition, flags that make it false, as NZCV.
  constexpr u8 kFalseFlags[] = {0, 4, 0, 2, 0, 8, 0, 1, 0, 2, 8, 0, 4, 0};
  const Details details = details_of(node);
  const Condition second = condition_of(details.second_cond);
  const Reg a = source(node, 2);
  const bool is_immediate = is_conditional_immediate(node.operands[3]);
  const i32 number = node.operands[3].small_value();
  const Operand b = is_immediate ? Operand(Imm{std::abs(number)}) : Operand(source(node, 3));
  code_.emit(is_immediate && number < 0 ? Ccmn : Ccmp, size_of_bytes(details.width / 8), Operand(a), b,
             Operand(Imm{kFalseFlags[static_cast<u8>(second)]}), Operand(first));
  return details.is_inverted ? negate(second) : second;
}

RegSet OptimizingCompiler::begin_branch(const Node& node) {
  if (node.form == kZeroTest || node.form == kBitTest) {
    const Reg reg = source(node, 0);
    branch_test_ = node.form == kZeroTest
                       ? Test{Test::Kind::Zero, condition_of(node.cond), reg, static_cast<u8>(register_bits(node.type))}
                       : Test{Test::Kind::Bit, condition_of(node.cond), reg, details_of(node).position};
    return bit(reg);
  }
  const Condition condition = emit_comparison(node);
  branch_test_ = {Test::Kind::Flags, node.form == kTwoTests ? emit_second_comparison(node, condition) : condition};
  return 0;
}

void OptimizingCompiler::emit_select(InstId id, const Inst& inst, const Node& node) {
  const Details details = details_of(node);
  const Condition tested = emit_comparison(node);
  const Condition condition = details.is_inverted ? negate(tested) : tested;
  const Reg if_true = source_or_zero(node, 2);
  const Reg if_false = source_or_zero(node, 3);
  const Reg result = destination(id);
  if (details.mnemonic == Csel) {
    operations_.select(inst.type, condition, result, if_true, if_false);
  } else {
    code_.emit(details.mnemonic, register_size(inst.type), result, if_true, if_false, Operand(condition));
  }
  define(id, result);
}

void OptimizingCompiler::emit_atomic(InstId id, const Inst& inst, const Node& node) {
  const bool stores = inst.op == Op::AtomicStore;
  std::array<Reg, 3> operands{source(node, 0), Reg::None, Reg::None};
  for (u32 index = 1; index < operand_count(inst.op); ++index) operands[index] = source_or_zero(node, index);
  const Reg result = stores ? Reg::None : inst.op == Op::AtomicLoad ? destination(id) : Reg(temporary());
  const Reg spare = inst.op == Op::AtomicRmw ? Reg(temporary()) : Reg::None;
  operations_.atomic(inst, stores ? function_->type_of(inst.args[1]) : inst.type,
                     {result, operands[0], operands[1], operands[2], spare});
  if (!stores) define(id, result);
}

// Whether the next instruction does the same to the memory beside, and nothing needs this one to be done before it.
bool OptimizingCompiler::pairs_with_next(InstId id, const Inst& inst, const Node& node) const {
  const bool loads = inst.op == Op::Load;
  const Type type = loads ? inst.type : node.type;
  if (size_of(type) < 4 || node.address.index || inst.has(ir::kVolatile)) return false;
  InstId next = inst.next;
  while (selection_[next].form == Form::Skipped) next = (*function_)[next].next;
  const Inst& other = (*function_)[next];
  const Node& other_node = selection_[next];
  const Type other_type = loads ? other.type : other_node.type;
  const Address& beside = other_node.address;
  return other.op == inst.op && !other.has(ir::kVolatile) && size_of(other_type) == size_of(type) &&
         is_word(other_type) == is_word(type) && beside.base == node.address.base && !beside.index &&
         std::abs(i64{beside.displacement} - node.address.displacement) == size_of(type) &&
         allocator_.caches_starting_at(liveness_.position(next)).empty() &&
         !(loads && allocator_.bundle_of(id).stores_definitions);
}

void OptimizingCompiler::emit_access(InstId id, const Inst& inst, const Node& node) {
  const bool loads = inst.op == Op::Load;
  const Type type = loads ? inst.type : node.type;
  if (!waiting_ && !pairs_with_next(id, inst, node)) {
    if (loads) return emit_load(id, type, node);
    const Memory to = address(node.address);
    const Place stored = operand(node, 1);
    const bool is_wide_zero =
        size_of(type) == 16 && stored.is_constant() && function_->constant_bits(stored.constant) == 0;
    return is_wide_zero ? target_.fill_bytes(to, 0, 16, {}) : store(to, stored, type);
  }

  if (waiting_) {
    temporaries_ =
        (waiting_->base.registers() & machine_.general) | (waiting_->reg != Reg::Zr ? bit(waiting_->reg) : 0);
  }
  const i32 displacement = node.address.displacement;
  const Memory at = waiting_ ? waiting_->base + displacement : address(node.address);
  const bool is_repeated = waiting_ && !loads && node.operands[1] == waiting_->stored;
  const Reg reg = loads ? Reg(result_register(id)) : is_repeated ? waiting_->reg : source_or_zero(node, 1);
  if (!waiting_) {
    waiting_ = {reg, at + -displacement, displacement, node.operands[1]};
  } else {
    const bool is_upper = displacement > waiting_->displacement;
    target_.access_pair(loads ? Direction::Load : Direction::Store, size_of(type), is_upper ? waiting_->reg : reg,
                        is_upper ? reg : waiting_->reg,
                        waiting_->base + std::min(displacement, waiting_->displacement));
    waiting_.reset();
  }
  if (loads) define(id, reg);
}

void OptimizingCompiler::emit_inst(InstId id, const Inst& inst, const Node& node) {
  if (node.form == kAddress || node.form == kSignedLoad) return emit_address(id, inst, node);
  if (node.form == kNamed) return emit_named(id, inst, node);
  if (node.form == kBitField) return emit_bit_field(id, node);
  if (inst.op == Op::Load || inst.op == Op::Store) return emit_access(id, inst, node);
  if (is_computed(inst.op, inst.type)) return emit_computation(id, inst, node);
  if (inst.op == Op::Select) return emit_select(id, inst, node);
  if (inst.op >= Op::AtomicLoad && inst.op <= Op::AtomicCas) return emit_atomic(id, inst, node);
  if (inst.op == Op::Unreachable && inst.previous && (*function_)[inst.previous].op == Op::Call) {
    // Unwinders look up the call itself, so nothing need follow one that does not return.
    has_left_ = true;
    return;
  }
  if (!is_scalar_test(inst.op)) return emit_common(id, inst, node);
  const Condition condition = emit_comparison(node);
  const Reg result = destination(id);
  code_.emit(Cset, Size::B32, result, Operand(condition));
  define(id, result);
}

}  // namespace

std::unique_ptr<FunctionCompiler> Emitter::make_optimizing_compiler() {
  return std::make_unique<OptimizingCompiler>(*this);
}

}  // namespace quern::codegen::aarch64
