#include "run/jit/loop_form.h"

#include "ir/cfg.h"

namespace quern::run::jit {
namespace {

using namespace ir;

// These must keep their places at the head of a block, or right after the instruction that they belong to.
bool is_leading(Op op) { return op == Op::Param || op == Op::Phi || op == Op::Result || op == Op::LandingPad; }

class Demoter {
 public:
  explicit Demoter(LoopForm& form) : function_(form.function), is_held_(form.is_held) {}

  void run() {
    is_held_.resize(function_.slots.size());
    for (const BlockId block : function_.layout) {
      while (function_[function_[block].first].op == Op::Phi) demote_phi(function_[block].first);
    }
    const u32 count = function_.insts.size();
    homes_.resize(count);
    for (const BlockId block : function_.layout) {
      for (const InstId id : function_.insts_of(block)) {
        if (id.index < count && function_[id].op != Op::Result) load_operands(id);
      }
    }
    is_held_.resize(function_.slots.size());
  }

 private:
  SlotId add_home(Type type) { return function_.add_slot(size_of(type), size_of(type)); }

  Inst access(Op op, Type type, SlotId slot, Value stored = {}) const {
    const u8 alignment = std::countr_zero(size_of(type));
    return {op, op == Op::Load ? type : Type::Void, 0, alignment, {slot, stored, Value::from_bits(0)}};
  }

  InstId insert(const Inst& inst, InstId before) {
    const InstId id = function_.create(inst);
    function_.link(id, function_[before].block, before);
    return id;
  }

  InstId skip_leading(InstId id) const {
    while (is_leading(function_[id].op)) id = function_[id].next;
    return id;
  }

  void store(Value value, SlotId home, InstId before) {
    insert(access(Op::Store, function_.type_of(value), home, value), before);
    // Optimized code may work out an address once, for several lifetimes of its slot.
    is_traced_.resize(function_.insts.size());
    for (SmallVector<Value> pending{value}; !pending.empty();) {
      const Value source = pending.pop_back();
      if (source.is_slot()) is_held_[source.index()] = true;
      if (!source.is_inst() || std::exchange(is_traced_[source.index()], true)) continue;
      const Inst& inst = function_[source.inst()];
      if (has_trait(inst.op, kPure))
        function_.for_each_operand(inst, [&](Value operand) { pending.push_back(operand); });
    }
  }

  void demote_phi(InstId id) {
    const Inst phi = function_[id];
    const SlotId home = add_home(phi.type);
    for (u32 index = 0; index < phi.list_size(); ++index) {
      const Block& source = function_[function_.phi_blocks(phi)[index]];
      if (source.is_placed) store(function_.list(phi)[index], home, source.last);
    }
    function_.unlink(id);
    function_[id] = access(Op::Load, phi.type, home);
    function_.link(id, phi.block, skip_leading(function_[phi.block].first));
  }

  SlotId home_of(InstId id) {
    if (homes_[id.index]) return homes_[id.index];
    const Inst inst = function_[id];
    const SlotId home = homes_[id.index] = add_home(inst.type);
    store(id, home,
          skip_leading(inst.op == Op::Invoke ? function_[function_.successors(inst.block)[0]].first : inst.next));
    return home;
  }

  void load_operands(InstId user) {
    SmallVector<Value> operands;
    function_.for_each_operand(function_[user], [&](Value operand) { operands.push_back(operand); });
    for (Value& operand : operands) {
      if (!operand.is_inst() || function_[operand.inst()].block == function_[user].block) continue;
      const SlotId home = home_of(operand.inst());
      operand = insert(access(Op::Load, function_.type_of(operand), home), user);
    }
    const Value* next = operands.begin();
    function_.for_each_operand(function_[user], [&](Value& operand) { operand = *next++; });
  }

  Function& function_;
  FlatVector<bool>& is_held_;
  FlatVector<SlotId> homes_;  // by instruction
  FlatVector<bool> is_traced_;
};

// By block: whether it lies between a landing pad and the choice of a handler. The selector that is waiting there has a
// meaning only in the code whose pad gave it.
FlatVector<bool> find_pending_selectors(const Function& function, const Cfg& cfg) {
  const auto has = [&](BlockId block, Op op) {
    for (const InstId id : function.insts_of(block)) {
      if (function[id].op == op) return true;
    }
    return false;
  };
  FlatVector<bool> is_pending;
  is_pending.assign(function.blocks.size(), false);
  SmallVector<BlockId> work;
  for (const BlockId block : cfg.order()) {
    if (has(block, Op::TypeSelector)) work.push_back(block);
  }
  while (!work.empty()) {
    const BlockId block = work.pop_back();
    if (!std::exchange(is_pending[block.index], true) && !has(block, Op::LandingPad))
      work.append(cfg.predecessors(block));
  }
  return is_pending;
}

}  // namespace

std::unique_ptr<LoopForm> make_loop_form(const Function& function) {
  Cfg cfg;
  cfg.compute(function);
  if (!cfg.has_cycle()) return nullptr;
  auto form = std::make_unique<LoopForm>();
  form->function = function;
  form->function.layout.clear();
  for (const BlockId block : function.layout) {
    form->function[block].is_placed = false;
    if (cfg.is_reachable(block)) form->function.place(block);
  }
  Demoter(*form).run();
  const FlatVector<bool> has_pending_selector = find_pending_selectors(function, cfg);
  for (const BlockId block : cfg.order()) {
    if (has_pending_selector[block.index]) continue;
    const std::span<const BlockId> sources = cfg.predecessors(block);
    const bool closes_cycle = !sources.empty() && cfg.position(sources.back()) >= cfg.position(block);
    if (closes_cycle && !is_leading(form->function[form->function[block].first].op)) form->heads.push_back(block);
  }
  return form;
}

}  // namespace quern::run::jit
