// Spells out operations that were better kept whole until now: division by a constant becomes multiplication, and a
// call of sqrt becomes the instruction, with the call left to set errno. Promises of no wrapping have served their
// purpose and are dropped, so that values which differ only in them can merge.
#include "ir/divide.h"
#include "opt/analysis/ranges.h"
#include "opt/passes.h"

namespace quern::opt {
namespace {

void expand_division(Body& body, const Conditions& conditions, InstId id) {
  Inst& inst = body[id];
  if ((inst.op == Op::SDiv || inst.op == Op::SRem) && conditions.is_nonnegative(inst.args[0]) &&
      conditions.is_nonnegative(inst.args[1])) {
    inst.op = inst.op == Op::SDiv ? Op::UDiv : Op::URem;
  }
  if (body.optimizes_size() || !is_division_by_constant(body.function, inst)) return;
  Builder builder(body.module);
  builder.attach(body.function);
  builder.insert_before(id);
  builder.set_location(inst.location);
  body.replace(id, divide_by_constant(builder, inst));
}

void expand_square_root(Body& body, InstId id) {
  Function& function = body.function;
  const Inst call = body[id];
  const Value operand = function.list(call)[0];
  const Value root = body.insert(id, Op::FSqrt, call.type, operand);
  const Value is_negative = body.insert_compare(id, Cond::FLt, operand, function.constant(call.type, 0));
  const BlockId rest = body.split(call.next);
  const BlockId slow = body.add_block();
  const Value checked = body.insert(call, slow);
  body.replace(id, body.insert_phi(rest, call.type, std::array{call.block, slow}, std::array{root, checked}));
  body.jump(slow, rest);
  body.branch(call.block, is_negative, slow, rest, kUnlikely);
}

}  // namespace

void expand(Body& body) {
  Conditions conditions(body);
  Table<InstId> roots;
  for (const BlockId block : body.dominator_order()) {
    conditions.enter(block);
    for (const InstId id : body.function.insts_of(block)) {
      const Inst& inst = body[id];
      const Library library = inst.op == Op::Call ? body.facts.library(inst) : Library::None;
      if ((library == Library::Sqrt || library == Library::Sqrtf) && !body.optimizes_size()) roots.push_back(id);
      if (inst.op >= Op::SDiv && inst.op <= Op::URem && is_word(inst.type)) expand_division(body, conditions, id);
    }
  }
  for (Inst& inst : body.function.insts) {
    if (inst.op >= Op::Add && inst.op <= Op::Neg) inst.flags &= kInBounds;
  }
  // From the last, so that each split moves few instructions.
  while (!roots.empty()) expand_square_root(body, roots.pop_back());
}

}  // namespace quern::opt
