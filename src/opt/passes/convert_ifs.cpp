// If-conversion: a branch around a little pure work becomes that work and a Select for each phi.
#include "opt/analysis/cost.h"
#include "opt/passes.h"

namespace quern::opt {
namespace {

// In instructions, with the selects. More would cost a well-predicted branch too much.
constexpr u32 kMaxCost = 4;
constexpr u32 kMaxSelects = 2;
constexpr u32 kMaxJoinPredecessors = 16;

// What running the arm unconditionally costs, if it may be.
std::optional<u32> cost_of_arm(const Body& body, BlockId arm) {
  u32 cost = 0;
  for (const InstId id : body.function.insts_of(arm)) {
    const Inst& inst = body[id];
    if (inst.op == Op::Jump) return cost;
    if (!can_speculate(body, inst) || has_trait(inst.op, kMayTrap) || !is_word(inst.type) || inst.op == Op::IsConstant)
      break;
    // Floating-point operations may raise exceptions.
    if (operand_count(inst.op) == 0 || !is_word(body.type_of(inst.args[0])) || inst.op == Op::ThreadAddress) break;
    cost += inst.op == Op::Mul ? 2 : inst.op != Op::Trunc;
    if (cost > kMaxCost) break;
  }
  return std::nullopt;
}

// The machine has a minimum and a maximum for floats, but no conditional move.
bool can_select(const Body& body, Value condition, Value a, Value b) {
  const Type type = body.type_of(a);
  if (is_word(type)) return true;
  const Inst compare = body.definition(condition);
  if ((type != Type::F32 && type != Type::F64) || compare.op != Op::FCmp) return false;
  return (compare.cond() == Cond::FLt || compare.cond() == Cond::FGt) &&
         ((compare.args[0] == a && compare.args[1] == b) || (compare.args[0] == b && compare.args[1] == a));
}

void convert(Body& body, const Cfg& cfg, BlockId head) {
  Function& function = body.function;
  const InstId branch = function[head].last;
  if (body[branch].op != Op::Branch || body[branch].has(kLikely | kUnlikely)) return;
  // Each side reaches the join either from an arm or straight from the head.
  std::array<BlockId, 2> sources;
  std::array<BlockId, 2> joins;
  u32 cost = 0;
  for (const u32 side : {0, 1}) {
    const BlockId next = function.successors(head)[side];
    const std::optional<u32> arm_cost = cfg.only_predecessor(next) ? cost_of_arm(body, next) : std::nullopt;
    sources[side] = arm_cost ? next : head;
    joins[side] = arm_cost ? function.successors(next)[0] : next;
    cost += arm_cost.value_or(0);
  }
  const BlockId join = joins[0];
  if (join != joins[1] || sources[0] == sources[1] || cfg.predecessors(join).size() > kMaxJoinPredecessors) return;
  const u32 if_true = body.predecessor_index(join, sources[0]);
  const u32 if_false = body.predecessor_index(join, sources[1]);
  const Value condition = body[branch].args[0];
  u32 selects = 0;
  for (const InstId phi : body.phis_of(join)) {
    const std::span<const Value> inputs = function.list(body[phi]);
    if (inputs[if_true] == inputs[if_false]) continue;
    if (++selects > kMaxSelects || !can_select(body, condition, inputs[if_true], inputs[if_false])) return;
  }
  if (cost + selects > kMaxCost) return;

  for (const BlockId arm : sources) {
    while (arm != head && function[arm].first != function[arm].last) body.move(function[arm].first, head, branch);
  }
  for (const InstId phi : body.phis_of(join)) {
    const std::span<Value> inputs = function.list(body[phi]);
    if (inputs[if_true] == inputs[if_false]) continue;
    inputs[if_true] = inputs[if_false] =
        body.insert(branch, Op::Select, body[phi].type, condition, inputs[if_true], inputs[if_false]);
  }
  body.jump(head, join);
  if (sources[0] != head && sources[1] != head) body.set_origin(head, sources[0]);
}

}  // namespace

void convert_ifs(Body& body) {
  const Cfg& cfg = body.cfg();
  for (const BlockId block : cfg.order()) convert(body, cfg, block);
}

}  // namespace quern::opt
