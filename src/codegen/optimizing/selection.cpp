// Instructions are selected from users to definitions, so one that every user has folded in is never marked as needed.
#include "codegen/optimizing/selection.h"

namespace quern::codegen::optimizing {
namespace {

bool is_mere_name(const Inst& inst) { return inst.op == Op::Copy && !inst.has(kRealCopy); }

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
    for (const InstId id : function_->phis_of(block)) {
      const Inst& phi = (*function_)[id];
      nodes_[id.index].is_needed = true;
      for (u32 index = 0; index < phi.list_size(); ++index) {
        if (cfg.is_reachable(function_->phi_blocks(phi)[index])) use(function_->list(phi)[index]);
      }
    }
  }
  for (u32 position = cfg.order().size(); position-- > 0;) {
    for (InstId id = (*function_)[cfg.order()[position]].last; id; id = (*function_)[id].previous) visit(id);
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
  return value.is_inst() && usage_[value.index()].count == 1 && is_near((*function_)[value.inst()]);
}

bool Selection::is_foldable_load(Value value) const {
  if (!is_only_for_current(value)) return false;
  const Inst& load = (*function_)[value.inst()];
  return load.op == Op::Load && !load.has(ir::kVolatile) &&
         usage_[value.index()].epoch == usage_[current_.index].epoch &&
         (is_word(load.type) || load.type == Type::F32 || load.type == Type::F64);
}

Inst Selection::test_for(Value condition, bool (*is_test)(Op)) const {
  const Inst test = definition(condition);
  if (condition == Value(current_) || (is_test(test.op) && is_near(test))) return test;
  const Value zero = Value::small(function_->type_of(condition), 0);
  return {.op = Op::ICmp, .detail = static_cast<u8>(ir::Cond::Ne), .args = {condition, zero}};
}

Value Selection::shift_count(const Inst& inst) const {
  const Inst count = definition(inst.args[1]);
  const bool is_masked =
      count.op == Op::And && count.args[1] == Value::small(count.type, static_cast<i32>(bits_of(inst.type)) - 1);
  return is_masked ? count.args[0] : inst.args[1];
}

void Selection::select_plain(Node& node, const Inst& inst) {
  if (operand_count(inst.op) > 0) node.type = function_->type_of(inst.args[0]);
  const bool has_address = (inst.op >= Op::Load && inst.op <= Op::AtomicCas) || inst.op == Op::VaStart;
  if (has_address) {
    const bool loads = inst.op == Op::Load;
    node.address = select_address(inst.args[0], loads ? inst.imm : 0, loads ? inst.type : Type::Void);
  }
  for (u32 index = has_address; index < operand_count(inst.op); ++index) node.operands[index] = use(inst.args[index]);
}

void Selection::visit(InstId id) {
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
  select(node, inst);
}

}  // namespace quern::codegen::optimizing
