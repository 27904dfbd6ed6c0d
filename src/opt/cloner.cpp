// Within a clone, operands are renamed at once. Every other use of a cloned value waits for finish().
#include "opt/cloner.h"

#include "opt/debug_values.h"

namespace quern::opt {

BlockId Cloner::clone(BlockId block) {
  Function& function = body_.function;
  latest_clone_.resize(original_count_);
  const BlockId copy = body_.add_block(block);
  function.set_successors(copy, SmallVector<BlockId>(function.successors(block)));
  for (const InstId id : function.insts_of(block)) {
    Inst inst = function[id];
    if (inst.op == Op::Phi) {
      function.set_phi_inputs(inst, Table<BlockId>(function.phi_blocks(inst)), Table<Value>(function.list(inst)));
    } else {
      if (has_trait(inst.op, kHasList)) function.set_list(inst, SmallVector<Value>(function.list(inst)));
      function.for_each_operand(inst, [&](Value& operand) {
        if (operand.is_inst() && function[operand.inst()].block == block) operand = latest_clone_[operand.index()];
      });
    }
    const InstId clone = body_.insert(inst, copy);
    if (inst.type == Type::Void && inst.op != Op::Asm) continue;
    latest_clone_[id.index] = clone;
    copies_.push_back({id, clone, copy});
  }
  return copy;
}

// An original is known to `bindings` by its id.
void Cloner::visit_bindings(BindingUpdater& bindings) {
  Table<InstId> originals;
  originals.resize(body_.function.insts.size());
  for (const Copy& copy : copies_) {
    originals[copy.original.index] = originals[copy.clone.index] = copy.original;
    bindings.add_cloned(copy.original.index, copy.original);
  }
  for (const BlockId block : body_.cfg().order()) {
    for (const InstId id : body_.function.insts_of(block)) {
      bindings.visit(id);
      if (originals[id.index]) bindings.define(originals[id.index].index, id);
    }
  }
}

void Cloner::finish() {
  if (latest_clone_.empty()) return;
  Function& function = body_.function;
  const Cfg& cfg = body_.cfg();
  BindingUpdater bindings(body_);
  if (bindings.is_on()) visit_bindings(bindings);

  struct Use {
    InstId original;
    InstId user;
    u32 operand;
  };
  Table<Use> uses;
  for (const BlockId block : cfg.order()) {
    for (const InstId id : function.insts_of(block)) {
      u32 operand = 0;
      function.for_each_operand(function[id], [&](Value value) {
        if (value.is_inst() && value.index() < original_count_ && latest_clone_[value.index()] &&
            (function[id].op == Op::Phi || function[value.inst()].block != block)) {
          uses.push_back({value.inst(), id, operand});
        }
        ++operand;
      });
    }
  }
  if (uses.empty()) return bindings.finish();
  std::ranges::stable_sort(uses, {}, &Use::original);
  std::ranges::stable_sort(copies_, {}, &Copy::original);

  SsaBuilder builder(body_);
  InstId variable;
  for (const Use& use : uses) {
    if (std::exchange(variable, use.original) != use.original) {
      builder.begin(function[variable].type);
      if (function[variable].block) builder.define(function[variable].block, variable);
      for (const Copy* copy = std::ranges::lower_bound(copies_, variable, {}, &Copy::original);
           copy != copies_.end() && copy->original == variable; ++copy) {
        if (cfg.is_reachable(copy->block)) builder.define(copy->block, copy->clone);
      }
      for (const Use* next = &use; next != uses.end() && next->original == variable; ++next) {
        const Inst& user = function[next->user];
        const BlockId block = user.op == Op::Phi ? function.phi_blocks(user)[next->operand] : user.block;
        if (user.op != Op::Phi || !builder.defines(block)) builder.expect_question(block);
      }
    }
    const Inst user = function[use.user];
    const Value value = user.op == Op::Phi ? builder.value_at_end(function.phi_blocks(user)[use.operand])
                                           : builder.value_at_start(user.block);
    const u32 fixed = operand_count(user.op);
    (use.operand < fixed ? function[use.user].args[use.operand] : function.list(user)[use.operand - fixed]) = value;
    if (&use == &uses.back() || (&use)[1].original != variable) bindings.resolve(variable.index, builder);
  }
  bindings.finish();
}

}  // namespace quern::opt
