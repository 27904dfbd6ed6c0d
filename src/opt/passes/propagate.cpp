// Optimistic propagation of constants and copies around loops: a value is assumed to stay what it was on entry, and an
// edge to be dead, until a sweep shows otherwise. It finds what `simplify`, which assumes the worst of a back edge,
// cannot: a flag that is only set when it is already set, or a web of phis that all hold one value.
#include "opt/fold/constants.h"
#include "opt/passes.h"

namespace quern::opt {
namespace {

// The sweeps needed grow with the depth of loops. If these do not settle it, nothing is changed.
constexpr u32 kMaxSweeps = 10;

class Propagator {
 public:
  explicit Propagator(Body& body) : body_(body), function_(body.function), cfg_(body.cfg()) {
    values_.resize(function_.insts.size());
    exits_.resize(function_.blocks.size());
  }

  void run() {
    for (u32 count = 0; count < kMaxSweeps; ++count) {
      if (!sweep()) return apply();
    }
  }

 private:
  struct Exits {
    bool is_reached = false;
    bool takes_all = false;
    BlockId only = {};
  };

  Value value_of(Value operand) const { return operand.is_inst() ? values_[operand.index()] : operand; }
  bool is_live(BlockId from, BlockId to) const { return exits_[from.index].takes_all || exits_[from.index].only == to; }

  bool sweep() {
    bool changed = false;
    for (const BlockId block : cfg_.order()) {
      Exits& exits = exits_[block.index];
      exits.is_reached |=
          block == function_.entry() ||
          std::ranges::any_of(cfg_.predecessors(block), [&](BlockId from) { return is_live(from, block); });
      if (!exits.is_reached) continue;
      for (const InstId id : function_.insts_of(block)) {
        const Value value = body_[id].op == Op::Phi ? merge(id) : compute(id);
        changed |= std::exchange(values_[id.index], value) != value;
      }
      if (exits.takes_all) continue;
      const Inst& terminator = function_.terminator(block);
      const bool chooses = terminator.op == Op::Branch || terminator.op == Op::Switch;
      const std::optional<i64> subject = chooses ? body_.word_constant(value_of(terminator.args[0])) : std::nullopt;
      const BlockId only = subject ? successor_for(function_, block, *subject) : BlockId();
      if (only && only == exits.only) continue;
      exits.takes_all = !only || exits.only;
      exits.only = only;
      changed = true;
    }
    return changed;
  }

  Value merge(InstId id) const {
    const Inst& phi = body_[id];
    Value only;
    for (u32 index = 0; index < phi.list_size(); ++index) {
      if (!is_live(function_.phi_blocks(phi)[index], phi.block)) continue;
      const Value input = value_of(function_.list(phi)[index]);
      if (input.is_inst() && body_[input.inst()].block == phi.block) return id;
      if (only && input != only) return id;
      only = input;
    }
    return only;
  }

  Value compute(InstId id) {
    if (!has_trait(body_[id].op, kPure)) return id;
    Inst inst = body_[id];
    function_.for_each_operand(inst, [&](Value& operand) { operand = value_of(operand); });
    const Value constant = evaluate(body_, inst);
    return constant ? constant : id;
  }

  void apply() {
    for (const BlockId block : cfg_.order()) {
      const Exits exits = exits_[block.index];
      if (!exits.is_reached) continue;
      for (const InstId id : function_.insts_of(block)) {
        if (values_[id.index] != Value(id)) body_.replace(id, values_[id.index]);
      }
      if (!exits.takes_all) body_.jump(block, exits.only);
    }
  }

  Body& body_;
  Function& function_;
  const Cfg& cfg_;
  Table<Value> values_;  // a constant, another instruction, or the instruction itself
  Table<Exits> exits_;
};

}  // namespace

void propagate(Body& body) {
  if (body.cfg().has_cycle()) Propagator(body).run();
}

}  // namespace quern::opt
