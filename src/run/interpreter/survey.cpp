#include "run/interpreter/survey.h"

namespace quern::run::interpreter {

using namespace ir;

Survey::Survey(const Function& function) : function_(function) {
  cfg_.compute(function);
  dominators_.compute(cfg_);
  values_.resize(function.insts.size());
  slots_.resize(function.slots.size());
  const auto for_each_inst = [&](auto visit) {
    for (const BlockId block : cfg_.order()) {
      for (const InstId id : function.insts_of(block)) visit(id, function[id]);
    }
  };

  for_each_inst([&](InstId id, const Inst& inst) {
    if (changes_no_bits(inst)) values_[id.index].same_as = resolve(inst.args[0]);
    if (inst.op == Op::SlotStart || inst.op == Op::SlotEnd) return;
    bool is_address = inst.op == Op::Load || inst.op == Op::Store;
    function.for_each_operand(inst, [&](Value value) {
      if (value.is_slot()) note_slot(id, value.slot(), is_address);
      is_address = false;
    });
    returns_twice_ |= is_call(inst.op) && inst.has(kReturnsTwice);
  });
  for_each_inst([&](InstId id, const Inst& inst) {
    if (values_[id.index].same_as) return;
    function.for_each_operand(inst, [&](Value value) { note_use(id, resolve(value)); });
    const bool has_own_register = inst.op == Op::Param || inst.op == Op::Phi || inst.op == Op::Result ||
                                  inst.op == Op::Invoke || inst.op == Op::LandingPad;
    values_[id.index].is_shared |= has_own_register;
  });
  for_each_inst([&](InstId id, const Inst&) { values_[id.index].is_deferred = can_defer(id); });
}

bool Survey::changes_no_bits(const Inst& inst) const {
  if (inst.op == Op::Copy || inst.op == Op::Bitcast) return true;
  if ((inst.op != Op::SExt && inst.op != Op::ZExt) || !is_word(inst.type)) return false;
  return inst.op == Op::SExt || (inst.args[0].is_inst() && has_trait(function_[inst.args[0].inst()].op, kHasCond));
}

// Uses come in an order in which a block follows those that dominate it.
void Survey::note_slot(InstId user, SlotId slot, bool is_address) {
  const Inst& inst = function_[user];
  SlotFacts& facts = slots_[slot.index];
  const BlockId block = inst.op == Op::Phi ? function_.entry() : inst.block;
  facts.first_use = facts.first_use ? dominators_.common_dominator(facts.first_use, block) : block;
  const bool is_store = inst.op == Op::Store;
  if (!is_address || inst.imm != 0 ||
      size_of(is_store ? function_.type_of(inst.args[1]) : inst.type) != function_[slot].size) {
    facts.is_in_memory = true;
  } else if (is_store) {
    if (!facts.first_store) facts.first_store = user;
  } else if (!facts.first_store || !dominators_.dominates(function_[facts.first_store].block, block)) {
    facts.may_be_read_early = true;
  }
}

void Survey::note_use(InstId user, Value value) {
  if (!value.is_inst()) return;
  ValueFacts& facts = values_[value.index()];
  const Inst& inst = function_[user];
  ++facts.uses;
  facts.user = user;
  facts.is_shared |=
      inst.block != function_[value.inst()].block || inst.op == Op::Phi || inst.op == Op::Result || inst.op == Op::Asm;
}

bool Survey::can_defer(InstId id) const {
  const ValueFacts& facts = values_[id.index];
  if (facts.uses != 1 || facts.is_shared) return false;
  const Inst& inst = function_[id];
  const Inst& user = function_[facts.user];
  const auto is_element = [](const Inst& add) {
    return add.op == Op::Add && add.type == kPointer && add.has(kInBounds);
  };
  if (inst.op == Op::ICmp) return user.op == Op::Branch && is_word(function_.type_of(inst.args[0]));
  if (inst.op == Op::Mul) {
    return is_element(user) && user.args[1] == id && inst.args[1].is_small() && inst.args[1].small_value() > 0;
  }
  const bool is_access = (user.op == Op::Load || user.op == Op::Store) && user.args[0] == id;
  return is_element(inst) && (is_access || word_copy_size(user) != 0);
}

const Inst* Survey::deferred(Value value) const {
  value = resolve(value);
  return value.is_inst() && values_[value.index()].is_deferred ? &function_[value.inst()] : nullptr;
}

u32 Survey::word_copy_size(const Inst& inst) const {
  if (inst.op != Op::MemCopy || !inst.args[2].is_small()) return 0;
  const auto size = static_cast<u32>(inst.args[2].small_value());
  return size <= 8 && std::has_single_bit(size) ? size : 0;
}

}  // namespace quern::run::interpreter
