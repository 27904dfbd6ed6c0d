// Instructions are selected from users to definitions, so one that every user has folded in is never marked as needed.
#include "codegen/x86_64/optimizing/selection.h"

namespace quern::codegen::x86_64::optimizing {
namespace {

bool is_overflow_test(Op op) { return op >= Op::SAddOverflow && op <= Op::UMulOverflow; }
bool is_mere_name(const Inst& inst) { return inst.op == Op::Copy && !inst.has(kRealCopy); }
bool is_scalar_sse(Type type) { return type == Type::F32 || type == Type::F64; }

// Whether the code for it leaves zeros in the register above its type.
bool clears_upper_bits(const Inst& inst) {
  if (inst.op == Op::Load || inst.op == Op::ICmp || inst.op == Op::FCmp) return true;
  return inst.type == Type::I32 &&
         ((inst.op >= Op::Add && inst.op <= Op::ByteSwap) || inst.op == Op::ZExt || inst.op == Op::SExt);
}

}  // namespace

void Selection::run(const Emitter& emitter, const ir::Cfg& cfg) {
  emitter_ = &emitter;
  function_ = emitter.function;
  nodes_.assign(function_->insts.size(), {});
  roots_.assign(function_->insts.size(), {});
  usage_.assign(function_->insts.size(), {});
  used_slots_.assign(function_->slots.size(), false);
  needs_ = {};
  survey(cfg);
  for (const BlockId block : cfg.order()) {
    for (InstId id = (*function_)[block].first; (*function_)[id].op == Op::Phi; id = (*function_)[id].next) {
      const Inst& phi = (*function_)[id];
      nodes_[id.index].is_needed = true;
      for (u32 index = 0; index < phi.list_size(); ++index) {
        if (cfg.is_reachable(function_->phi_blocks(phi)[index])) use(function_->list(phi)[index]);
      }
    }
  }
  for (u32 position = cfg.order().size(); position-- > 0;) {
    for (InstId id = (*function_)[cfg.order()[position]].last; id; id = (*function_)[id].previous) select(id);
  }
}

void Selection::survey(const ir::Cfg& cfg) {
  u32 epoch = 0;
  for (const BlockId block : cfg.order()) {
    ++epoch;
    for (const InstId id : function_->insts_of(block)) {
      Inst& inst = (*function_)[id];
      if (!is_tail_call(emitter_->module, inst)) needs_.note(*emitter_, inst);
      const bool is_access = inst.op == Op::Load || inst.op == Op::Store;
      function_->for_each_operand(inst, [&](Value& operand) {
        while (operand.is_inst() && is_mere_name((*function_)[operand.inst()]))
          operand = (*function_)[operand.inst()].args[0];
        const bool is_address = is_access && &operand == inst.args;
        needs_.has_escaping_slot |= operand.is_slot() && !is_address;
        if (!operand.is_inst() || is_mere_name(inst)) return;
        ++usage_[operand.index()].count;
        usage_[operand.index()].as_address += is_address;
      });
      roots_[id.index] = find_root(id);
      usage_[id.index].epoch = epoch;
      epoch += has_trait(inst.op, ir::kWrites | ir::kEffect);
    }
  }
}

Value Selection::find_root(InstId id) {
  const Inst& inst = (*function_)[id];
  const Value source = inst.args[0];
  switch (inst.op) {
  case Op::Undef: return {};
  case Op::Copy: return is_mere_name(inst) ? root(source) : id;
  case Op::Trunc: return root(source);
  case Op::Bitcast: return is_word(inst.type) == is_word(function_->type_of(source)) ? root(source) : id;
  case Op::ZExt:
    if (!clears_upper_bits(definition(source))) return id;
    nodes_[root(source).index()].is_zero_extended = true;
    return root(source);
  default: return id;
  }
}

Value Selection::use(Value value) {
  const Value found = root(value);
  if (found.is_inst()) nodes_[found.index()].is_needed = true;
  if (found.is_slot()) used_slots_[found.index()] = true;
  if (found) return found;
  const Type type = function_->type_of(value);
  return is_word(type) ? Value::small(type, 0) : function_->constant(type, 0);
}

bool Selection::is_only_for_current(Value value) const {
  return value.is_inst() && usage_[value.index()].count == 1 &&
         (*function_)[value.inst()].block == (*function_)[current_].block;
}

bool Selection::is_foldable_load(Value value) const {
  if (!is_only_for_current(value)) return false;
  const Inst& load = (*function_)[value.inst()];
  return load.op == Op::Load && !load.has(ir::kVolatile) &&
         usage_[value.index()].epoch == usage_[current_.index].epoch &&
         (is_word(load.type) || is_scalar_sse(load.type));
}

bool Selection::is_scaled_index(Value value) const {
  const Inst shift = definition(value);
  return shift.op == Op::Shl && shift.args[1].is_small() && static_cast<u32>(shift.args[1].small_value()) <= 3 &&
         shift.args[0].is_inst() && shift.block == (*function_)[current_].block;
}

void Selection::select_index(Address& address, Value index) {
  if (is_scaled_index(index)) {
    address.scale = 1 << definition(index).args[1].small_value();
    index = definition(index).args[0];
  }
  address.index = use(index);
}

// A sum that is needed for something else, or that comes from another block, takes one register and not two.
Address Selection::select_address(Value pointer, i32 displacement) {
  Address address{.displacement = displacement};
  const Inst sum = definition(pointer);
  if (sum.op == Op::Add && sum.args[1].is_small() && Emitter::fits_relocation(displacement)) {
    address.displacement += sum.args[1].small_value();
    pointer = sum.args[0];
  } else if (sum.op == Op::Add && sum.block == (*function_)[current_].block && !sum.args[1].is_constant() &&
             usage_[pointer.index()].count == usage_[pointer.index()].as_address) {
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
      node.address = select_address(definition(operand).args[0], definition(operand).imm);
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
  node.form = Form::Lea;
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

void Selection::select_arithmetic(Node& node, const Inst& inst) {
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
  node.address = select_address(inst.args[0], inst.imm);
  for (u32 side = 0; is_simple && side < (change.op == Op::Sub ? 1 : 2); ++side) {
    const Inst load = definition(change.args[side]);
    if (!is_word(node.type) || inst.has(ir::kVolatile) || !is_only_for_current(inst.args[1])) break;
    if (!is_foldable_load(change.args[side]) || load.args[0] != inst.args[0] || load.imm != inst.imm) continue;
    node.form = Form::Update;
    node.op = change.op;
    node.operands[1] = use(change.args[1 - side]);
    return;
  }
  node.operands[1] = use(inst.args[1]);
}

// With `is_own`, the condition is the current instruction itself.
void Selection::select_test(Node& node, Value condition, bool is_own) {
  Inst test = definition(condition);
  const bool is_comparison =
      test.op == Op::ICmp || test.op == Op::FCmp || (is_overflow_test(test.op) && test.op != Op::UMulOverflow);
  const bool is_near = test.block == (*function_)[current_].block;
  // A comparison with other users is made again, but its loads must not be.
  const bool is_sole = is_own || is_only_for_current(condition);
  if (!is_own && !(is_comparison && is_near)) {
    const Value zero = Value::small(function_->type_of(condition), 0);
    test = {.op = Op::ICmp, .detail = static_cast<u8>(ir::Cond::Ne), .args = {condition, zero}};
  }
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
      node.form = Form::Extremum;
      node.cond = is_swapped ? swapped(test.cond()) : test.cond();
      return select_operands(node, a, b, false, false);
    }
  }
  select_test(node, condition, false);
  node.operands[2] = use(a);
  node.operands[3] = use(b);
}

void Selection::select(InstId id) {
  const Inst inst = (*function_)[id];
  Node& node = nodes_[id.index];
  const bool has_effect = has_trait(inst.op, ir::kWrites | ir::kEffect | ir::kTerminator) ||
                          (inst.op == Op::Load && inst.has(ir::kVolatile));
  const bool is_implicit =
      inst.op <= Op::Result || inst.op == Op::LandingPad || inst.op == Op::SlotStart || inst.op == Op::SlotEnd;
  if (is_implicit || (!node.is_needed && !has_effect)) return;
  current_ = id;
  node.form = Form::Plain;
  if (has_trait(inst.op, ir::kHasList)) {
    for (const Value operand : function_->list(inst)) use(operand);
  }
  if (inst.op == Op::Select) return select_choice(node, inst);
  if (inst.op == Op::Branch) return select_test(node, inst.args[0], false);
  if (is_word(inst.type) &&
      (inst.op == Op::ICmp || inst.op == Op::FCmp || (is_overflow_test(inst.op) && inst.op != Op::UMulOverflow))) {
    return select_test(node, id, true);
  }
  if ((inst.op >= Op::Add && inst.op <= Op::Xor) || (inst.op >= Op::FAdd && inst.op <= Op::FDiv))
    return select_arithmetic(node, inst);
  if (inst.op == Op::Store) return select_store(node, inst);
  if (inst.op >= Op::Shl && inst.op <= Op::RotR && (inst.type == Type::I32 || inst.type == Type::I64)) {
    // The machine masks the count itself.
    const Inst count = definition(inst.args[1]);
    const bool is_masked =
        count.op == Op::And && count.args[1] == Value::small(count.type, static_cast<i32>(bits_of(inst.type)) - 1);
    return select_operands(node, inst.args[0], is_masked ? count.args[0] : inst.args[1], false, false);
  }
  if (operand_count(inst.op) > 0) node.type = function_->type_of(inst.args[0]);
  if (inst.op == Op::SExt || inst.op == Op::FConvert || inst.op == Op::SIToF || inst.op == Op::FToSI) {
    return select_operands(node, inst.args[0], {}, true, false);
  }
  const bool has_address = (inst.op >= Op::Load && inst.op <= Op::AtomicCas) || inst.op == Op::VaStart;
  if (has_address) node.address = select_address(inst.args[0], inst.op == Op::Load ? inst.imm : 0);
  for (u32 index = has_address; index < operand_count(inst.op); ++index) node.operands[index] = use(inst.args[index]);
}

}  // namespace quern::codegen::x86_64::optimizing
