#include "codegen/x86_64/optimizing/selection.h"

#include "codegen/x86_64/machine.h"

namespace quern::codegen::x86_64::optimizing {
namespace {

bool is_scalar_sse(Type type) { return type == Type::F32 || type == Type::F64; }
// Whether it leaves its answer in the flags, and changes no particular register.
bool is_test(Op op) { return op == Op::ICmp || op == Op::FCmp || (is_overflow_test(op) && op != Op::UMulOverflow); }

}  // namespace

bool Selection::clears_upper_bits(const Inst& inst) const {
  if (inst.op == Op::Load || inst.op == Op::ICmp || inst.op == Op::FCmp) return true;
  return inst.type == Type::I32 &&
         ((inst.op >= Op::Add && inst.op <= Op::ByteSwap) || inst.op == Op::ZExt || inst.op == Op::SExt);
}

bool Selection::is_scaled_index(Value value) const {
  const Inst shift = definition(value);
  return shift.op == Op::Shl && shift.args[1].is_small() && static_cast<u32>(shift.args[1].small_value()) <= 3 &&
         shift.args[0].is_inst() && is_near(shift);
}

void Selection::select_index(Address& address, Value index) {
  if (is_scaled_index(index)) {
    address.scale = 1 << definition(index).args[1].small_value();
    index = definition(index).args[0];
  }
  address.index = use(index);
}

// A sum that is needed for something else, or that comes from another block, takes one register and not two.
Address Selection::select_address(Value pointer, i32 displacement, Type /*accessed*/) {
  Address address{.displacement = displacement};
  const Inst sum = definition(pointer);
  if (sum.op == Op::Add && sum.args[1].is_small() && Emitter::fits_relocation(displacement)) {
    address.displacement += sum.args[1].small_value();
    pointer = sum.args[0];
  } else if (sum.op == Op::Add && !sum.args[1].is_constant() && is_only_an_address(pointer)) {
    const bool swaps = is_scaled_index(sum.args[0]) || sum.args[1].is_slot();
    select_index(address, sum.args[!swaps]);
    pointer = sum.args[swaps];
  }
  address.base = use(pointer);
  return address;
}

void Selection::select_operands(Node& node, Value a, Value b, bool folds_a, bool folds_b) {
  if (folds_a && is_foldable_load(a)) node.memory = 0;
  if (folds_b && is_foldable_load(b)) node.memory = 1;
  for (const u8 index : {0, 1}) {
    const Value operand = index == 0 ? a : b;
    if (index == node.memory) {
      node.address = select_address(definition(operand).args[0], definition(operand).imm, definition(operand).type);
    } else if (operand) {
      node.operands[index] = use(operand);
    }
  }
}

// Sums of a scaled index, or of two values and a constant, are one instruction.
bool Selection::select_lea(Node& node, const Inst& inst) {
  Inst sum = inst;
  if (const Inst inner = definition(inst.args[0]);
      inst.args[1].is_small() && inner.op == Op::Add && is_only_for_current(inst.args[0]) && inner.args[1].is_inst() &&
      !is_foldable_load(inner.args[0]) && !is_foldable_load(inner.args[1])) {
    sum = inner;
  }
  const bool has_offset = sum.args[1] != inst.args[1];
  const bool swaps = is_scaled_index(sum.args[0]);
  const Value base = sum.args[swaps];
  const Value index = sum.args[!swaps];
  if (!has_offset && !is_scaled_index(index) && !base.is_slot() && !(base.is_global() && index.is_small()))
    return false;
  node.form = kLea;
  if (has_offset) node.address.displacement = inst.args[1].small_value();
  if (index.is_small()) {
    node.address.displacement = index.small_value();
  } else {
    select_index(node.address, index);
  }
  if (base.is_small() && !has_offset && !index.is_small()) {
    node.address.displacement = base.small_value();
  } else {
    node.address.base = use(base);
  }
  return true;
}

// As in the upper half of a 128-bit sum.
bool Selection::select_carry(Node& node, const Inst& inst) {
  if ((inst.op != Op::Add && inst.op != Op::Sub) || (inst.type != Type::I32 && inst.type != Type::I64)) return false;
  for (u32 side = inst.op == Op::Add ? 0 : 1; side < 2; ++side) {
    Value carry = inst.args[side];
    if (definition(carry).op == Op::ZExt && is_only_for_current(carry)) carry = definition(carry).args[0];
    const Inst test = definition(carry);
    if (test.op != Op::ICmp || !is_only_for_current(carry)) continue;
    const bool swaps = test.cond() == ir::Cond::UGt;
    if (!swaps && test.cond() != ir::Cond::ULt) continue;
    const Value rest = inst.args[1 - side];
    if (const Inst inner = definition(rest); inner.op == inst.op && is_only_for_current(rest)) {
      select_operands(node, inner.args[0], inner.args[1], inst.op == Op::Add, true);
    } else {
      select_operands(node, rest, Value::small(inst.type, 0), false, false);
    }
    node.form = kWithCarry;
    node.type = function_->type_of(test.args[0]);
    node.operands[2] = use(test.args[swaps]);
    node.operands[3] = use(test.args[!swaps]);
    return true;
  }
  return false;
}

void Selection::select_arithmetic(Node& node, const Inst& inst) {
  if (select_carry(node, inst)) return;
  if (inst.op == Op::Add && is_word(inst.type) && select_lea(node, inst)) return;
  const bool commutes = has_trait(inst.op, ir::kCommutative);
  const bool swaps = commutes && inst.args[0].is_constant();
  const Value b = inst.args[!swaps];
  const bool takes_memory = (inst.type >= Type::I32 && inst.type <= Type::I64) || is_scalar_sse(inst.type);
  select_operands(node, inst.args[swaps], b, takes_memory && commutes && !b.is_constant(), takes_memory);
}

void Selection::select_store(Node& node, const Inst& inst) {
  const Inst change = definition(inst.args[1]);
  const bool is_simple = change.op == Op::Add || change.op == Op::Sub || (change.op >= Op::And && change.op <= Op::Xor);
  node.type = function_->type_of(inst.args[1]);
  node.address = select_address(inst.args[0], inst.imm, node.type);
  for (u32 side = 0; is_simple && side < (change.op == Op::Sub ? 1 : 2); ++side) {
    const Inst load = definition(change.args[side]);
    if (!is_word(node.type) || inst.has(ir::kVolatile) || !is_only_for_current(inst.args[1])) break;
    if (!is_foldable_load(change.args[side]) || load.args[0] != inst.args[0] || load.imm != inst.imm) continue;
    node.form = kUpdate;
    node.op = change.op;
    node.operands[1] = use(change.args[1 - side]);
    return;
  }
  node.operands[1] = use(inst.args[1]);
}

// The condition may be the current instruction itself.
void Selection::select_test(Node& node, Value condition) {
  Inst test = test_for(condition, is_test);
  // A comparison with other users is made again, but its loads must not be.
  const bool is_sole = condition == Value(current_) || is_only_for_current(condition);
  const bool may_fold = is_sole || test.args[0] == condition;
  node.op = test.op;
  node.cond = test.cond();
  node.type = function_->type_of(test.args[0]);
  if (test.op == Op::FCmp) {
    const bool swaps = float_condition(node.cond).swap_operands;
    return select_operands(node, test.args[swaps], test.args[!swaps], false, may_fold);
  }
  if (test.op != Op::ICmp) return select_operands(node, test.args[0], test.args[1], false, false);
  if (test.args[0].is_constant()) {
    std::swap(test.args[0], test.args[1]);
    node.cond = swapped(node.cond);
  }
  const Inst bits = definition(test.args[0]);
  if (bits.op == Op::And && node.cond <= ir::Cond::Ne && test.args[1] == Value::small(node.type, 0) && may_fold &&
      is_only_for_current(test.args[0])) {
    node.op = Op::And;
    // A byte that was widened only to be masked is tested where it is.
    const Inst widened = definition(bits.args[0]);
    if (widened.op == Op::ZExt && bits.args[1].is_small() && is_only_for_current(bits.args[0])) {
      node.type = function_->type_of(widened.args[0]);
      return select_operands(node, widened.args[0], function_->integer(node.type, bits.args[1].small_value()), true,
                             false);
    }
    return select_operands(node, bits.args[0], bits.args[1], true, false);
  }
  select_operands(node, test.args[0], test.args[1], may_fold, may_fold);
}

void Selection::select_choice(Node& node, const Inst& inst) {
  const auto [condition, a, b] = inst.args;
  const Inst test = definition(condition);
  if (is_scalar_sse(inst.type) && test.op == Op::FCmp &&
      (test.cond() == ir::Cond::FLt || test.cond() == ir::Cond::FGt)) {
    const bool is_swapped = test.args[0] == b && test.args[1] == a;
    if (is_swapped || (test.args[0] == a && test.args[1] == b)) {
      node.form = kExtremum;
      node.cond = is_swapped ? swapped(test.cond()) : test.cond();
      return select_operands(node, a, b, false, false);
    }
  }
  select_test(node, condition);
  node.operands[2] = use(a);
  node.operands[3] = use(b);
}

void Selection::select(Node& node, const Inst& inst) {
  node.reads_late = inst.op == Op::Switch || inst.op == Op::AtomicCas || inst.op == Op::MemCopy;
  if (inst.op == Op::Select) return select_choice(node, inst);
  if (inst.op == Op::Branch) return select_test(node, inst.args[0]);
  if (is_word(inst.type) && is_test(inst.op)) return select_test(node, current_);
  if ((inst.op >= Op::Add && inst.op <= Op::Xor) || (inst.op >= Op::FAdd && inst.op <= Op::FDiv))
    return select_arithmetic(node, inst);
  if (inst.op == Op::Store) return select_store(node, inst);
  if (inst.op >= Op::Shl && inst.op <= Op::RotR && (inst.type == Type::I32 || inst.type == Type::I64))
    return select_operands(node, inst.args[0], shift_count(inst), false, false);
  if (inst.op == Op::SExt || inst.op == Op::FConvert || inst.op == Op::SIToF || inst.op == Op::FToSI) {
    node.type = function_->type_of(inst.args[0]);
    return select_operands(node, inst.args[0], {}, true, false);
  }
  select_plain(node, inst);
}

u32 Selection::constant_cost(InstId id, u32 operand) const {
  const Op op = (*function_)[id].op;
  const Node& node = (*this)[id];
  const Value value = node.operand_or_base(operand);
  if (value.is_global())
    return operand != Node::kBaseOperand || node.address.index || !emitter_->is_direct(value.global());
  const Type type = function_->type_of(value);
  if (value.is_small() || value.is_slot() || type == Type::F80 || (op >= Op::Shl && op <= Op::RotR && operand == 1))
    return 0;
  if (!is_word(type)) return op != Op::Store || size_of(type) > 8;
  const i64 number = function_->integer_value(value);
  return !fits_i32(number) && (op != Op::And || number != UINT32_MAX);
}

Constraints Selection::constraints(InstId id) const {
  using Tie = Constraints::Tie;
  const Inst& inst = (*function_)[id];
  const Node& node = (*this)[id];
  if (node.reads_late) return {.clobbers = bit(Reg::Rax)};
  if (node.form == kWithCarry) return {.tie = Tie::Overwrites};
  if (inst.op == Op::Select) return {.tie = Tie::Always, .tied = static_cast<u8>(node.form == kExtremum ? 0 : 3)};
  if ((inst.op >= Op::SDiv && inst.op <= Op::UMulHigh) || inst.op == Op::UMulOverflow) {
    return {reg_set(Reg::Rax, Reg::Rdx), {Reg::Rax}, inst.op <= Op::UDiv ? Reg::Rax : Reg::Rdx};
  }
  Constraints found;
  if (inst.op >= Op::Shl && inst.op <= Op::RotR && is_word(inst.type) && !node.operands[1].is_constant()) {
    found = {bit(Reg::Rcx), {Reg::None, Reg::Rcx}};
  }
  const bool overwrites =
      (inst.op >= Op::Add && inst.op <= Op::ByteSwap) || (inst.op >= Op::FAdd && inst.op <= Op::FSqrt);
  if (!overwrites || node.form != Form::Plain) return found;
  // An addition can be a lea, which needs no copy.
  const bool may_be_lea = inst.op == Op::Add && is_word(inst.type) && node.memory == Node::kNoMemory;
  found.tie = may_be_lea ? Tie::Slight : Tie::Overwrites;
  return found;
}

}  // namespace quern::codegen::x86_64::optimizing
