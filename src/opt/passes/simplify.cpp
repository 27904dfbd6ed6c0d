// Folding, value numbering and load forwarding, in one walk of the dominator tree so that each feeds the others.
// Branches that become constant are folded on the way, and the code behind them is skipped.
#include "opt/fold/load_forwarder.h"
#include "opt/passes.h"

namespace quern::opt {
namespace {

class Simplifier {
 public:
  explicit Simplifier(Body& body)
      : body_(body), cfg_(body.cfg()), dominators_(body.dominators()), folder_(body), loads_(body, folder_, progress_) {
    progress_.resize(body.function.blocks.size());
  }

  void run() {
    for (const BlockId block : body_.dominator_order()) {
      const auto is_live = [&](BlockId from) {
        return !dominators_.dominates(block, from) && is_live_edge(from, block);
      };
      const BlockId parent = dominators_.parent(block);
      if (parent &&
          (progress_[parent.index] == Progress::Dead || !std::ranges::any_of(cfg_.predecessors(block), is_live))) {
        progress_[block.index] = Progress::Dead;
        continue;
      }
      progress_[block.index] = Progress::Visited;
      folder_.enter(block);
      for (const InstId id : body_.function.insts_of(block)) visit(id);
    }
  }

 private:
  bool is_live_edge(BlockId from, BlockId to) const { return opt::is_live_edge(body_.function, progress_, from, to); }

  void visit(InstId id) {
    const InstId previous = body_[id].previous;
    const BlockId block = body_[id].block;
    folder_.begin(id);
    const Op op = body_[id].op;
    if (op == Op::Phi) return visit_phi(id);
    if (op == Op::Branch || op == Op::Switch) return folder_.fold_branch();
    if (op == Op::Load || op == Op::Store) return visit_access(id);
    if (has_trait(op, kPure) && operand_count(op) > 0) return folder_.fold_pure();
    if (op == Op::Call) folder_.fold_call();
    if (is_block_operation(op)) folder_.fold_block_operation();
    if (body_[id].block) return;
    // The rule may have left loads, stores and block operations in its place.
    const InstId end = body_[id].next;
    for (InstId made = previous ? body_[previous].next : body_.function[block].first; made != end;
         made = body_[made].next) {
      if (has_trait(body_[made].op, kReads | kWrites)) visit(made);
    }
  }

  void visit_access(InstId id) {
    folder_.fold_address();
    const Inst inst = body_[id];
    if (inst.has(kVolatile)) return;
    if (inst.op == Op::Load) {
      if (const Value value = loads_.find(id)) folder_.replace(value);
    } else if (body_.op_of(inst.args[1]) == Op::Undef || loads_.is_redundant(id)) {
      body_.function.unlink(id);
    }
  }

  void visit_phi(InstId id) {
    const Inst phi = body_[id];
    Value only;
    bool has_undefined = false;
    for (u32 index = 0; index < phi.list_size(); ++index) {
      const Value input = body_.function.list(phi)[index];
      if (input == Value(id) || input == only || !is_live_edge(body_.function.phi_blocks(phi)[index], phi.block))
        continue;
      if (body_.op_of(input) == Op::Undef) {
        has_undefined = true;
      } else if (std::exchange(only, input)) {
        return folder_.number();
      }
    }
    if (!only) return folder_.replace(body_.undefined(phi.type));
    if (only.is_inst()) {
      const BlockId home = body_[only.inst()].block;
      // With no undefined input, the value dominates the phi once the dead edges are gone.
      if (!home || home == phi.block || progress_[home.index] != Progress::Visited) return;
      if (has_undefined && !dominators_.dominates(home, phi.block)) return;
    }
    folder_.replace(only);
  }

  Body& body_;
  const Cfg& cfg_;
  const Dominators& dominators_;
  Table<Progress> progress_;
  Folder folder_;
  LoadForwarder loads_;
};

}  // namespace

void simplify(Body& body) { Simplifier(body).run(); }

}  // namespace quern::opt
