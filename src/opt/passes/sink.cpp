// Moves work towards its users: into the only side of a branch that needs it, a counter's step below the last use of
// its old value, and a comparison next to each branch or select that tests it, where it can stay in the flags.
#include "opt/analysis/cost.h"
#include "opt/passes.h"

namespace quern::opt {
namespace {

constexpr u32 kMaxDescent = 4;
constexpr u32 kMaxStepDistance = 48;

class Sinker {
 public:
  explicit Sinker(Body& body)
      : body_(body), function_(body.function), cfg_(body.cfg()), dominators_(body.dominators()) {
    users_.resize(function_.insts.size());
    has_call_.resize(function_.blocks.size());
  }

  void run() {
    const std::span<const BlockId> order = body_.dominator_order();
    for (const BlockId block : order) {
      for (const InstId phi : body_.phis_of(block)) {
        for (u32 index = 0; index < body_[phi].list_size(); ++index) {
          note_use(function_.list(body_[phi])[index], cfg_.predecessors(block)[index]);
        }
      }
    }
    // Backwards, so that an instruction's users have found their places before it does.
    for (u32 position = order.size(); position-- > 0;) visit(order[position]);
  }

 private:
  // The dominator numbers of the blocks that use a value.
  struct Users {
    u32 first = ~u32{0};
    u32 last = 0;
  };

  void note_use(Value value, BlockId block) {
    if (!value.is_inst()) return;
    Users& users = users_[value.index()];
    users = {std::min(users.first, dominators_.number(block)), std::max(users.last, dominators_.number(block))};
  }

  void visit(BlockId block) {
    bool is_before_write = false;
    for (InstId id = function_[block].last, previous; id && body_[id].op != Op::Phi; id = previous) {
      const Inst inst = body_[id];
      previous = inst.previous;
      const bool is_movable = inst.op == Op::Load ? !is_before_write && !inst.has(kVolatile)
                                                  : has_trait(inst.op, kPure) && operand_count(inst.op) > 0;
      const BlockId target = is_movable && !follows_rounding_mode(body_, inst) ? choose_block(id) : block;
      if (target != block) body_.move(id, target, body_.first_ordinary(target));
      function_.for_each_operand(inst, [&](Value operand) { note_use(operand, target); });
      is_before_write |= has_trait(inst.op, kWrites);
      has_call_[block.index] |= is_call(inst.op);
    }
  }

  BlockId choose_block(InstId id) const {
    const Inst& inst = body_[id];
    const Users users = users_[id.index];
    const auto operands = std::span(inst.args, operand_count(inst.op));
    const bool widens_pressure = std::ranges::count_if(operands, &Value::is_inst) > 1;
    BlockId block = inst.block;
    for (u32 step = 0; step < (inst.op == Op::Load ? 1 : kMaxDescent) && users.first <= users.last; ++step) {
      if (widens_pressure && has_call_[block.index]) break;
      const std::span<const BlockId> successors = function_.successors(block);
      if (function_.terminator(block).op != Op::Branch &&
          (function_.terminator(block).op != Op::Switch || successors.size() > 16))
        break;
      const auto holds_users = [&](BlockId next) {
        return cfg_.only_predecessor(next) && users.first >= dominators_.number(next) &&
               users.last < dominators_.end(next);
      };
      const auto found = std::ranges::find_if(successors, holds_users);
      if (found == successors.end()) break;
      block = *found;
    }
    return block;
  }

  Body& body_;
  Function& function_;
  const Cfg& cfg_;
  const Dominators& dominators_;
  Table<Users> users_;
  Table<bool> has_call_;  // in the part of the block that has been visited
};

// If the old value is dead by the time the new one is made, the two can share a register.
void lower_step(Body& body, InstId step) {
  InstId last_old_use;
  InstId id = body[step].next;
  for (u32 distance = 0; distance < kMaxStepDistance && !is_terminator(body[id].op); ++distance, id = body[id].next) {
    bool uses_old = false;
    bool uses_new = false;
    body.function.for_each_operand(std::as_const(body[id]), [&](Value operand) {
      uses_old |= operand == body[step].args[0];
      uses_new |= operand == Value(step);
    });
    if (uses_new || has_trait(body[id].op, kHasList)) break;
    if (uses_old) last_old_use = id;
  }
  if (last_old_use) body.move(step, body[step].block, body[last_old_use].next);
}

bool stays_in_flags(const Body& body, const Inst& inst) {
  if (!is_compare(inst.op)) return false;
  const Type type = body.type_of(inst.args[0]);
  return is_word(type) || type == Type::F32 || type == Type::F64;
}

void place_compares(Body& body, BlockId block) {
  Value last_original;
  for (const InstId id : body.function.insts_of(block)) {
    if (body[id].op != Op::Branch && body[id].op != Op::Select) continue;
    const Value condition = body[id].args[0];
    const InstId previous = body[id].previous;
    const bool follows_same_test =
        std::exchange(last_original, condition) == condition && body[previous].op == Op::Select;
    if (!stays_in_flags(body, body.definition(condition)) || (previous && Value(previous) == condition)) continue;
    const Value copy = follows_same_test ? body[previous].args[0] : body.insert(id, body.definition(condition));
    body[id].args[0] = copy;
  }
}

}  // namespace

void sink(Body& body) {
  for (const BlockId block : body.cfg().order()) place_compares(body, block);
  remove_dead_code(body);
  Sinker(body).run();
  for (const BlockId block : body.cfg().order()) {
    for (InstId id = body.function[block].last, previous; id; id = previous) {
      previous = body[id].previous;
      if (body[id].op == Op::Add && body[id].args[1].is_constant() && body[id].args[0].is_inst()) lower_step(body, id);
    }
    place_compares(body, block);
  }
  remove_dead_code(body);
}

}  // namespace quern::opt
