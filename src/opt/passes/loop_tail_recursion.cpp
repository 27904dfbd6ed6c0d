// Turns a function's tail calls of itself into jumps back to its start. In `return x + f(y)`, and the like with
// `*`, `&`, `|` and `^`, x goes into a running total that every return includes.
#include "opt/analysis/tail_position.h"
#include "opt/passes.h"

namespace quern::opt {
namespace {

// Adds the calls that can share one total, and returns its operation, or Nop.
Op add_accumulated_calls(Body& body, Table<InstId>& calls) {
  Op op = Op::Nop;
  const Table<AccumulatedCall> found = find_accumulated_calls(body);
  // A call that must be a jump could no longer be one.
  const auto must_jump = [](const Inst& inst) { return inst.op == Op::Call && inst.has(kTailCall); };
  if (found.empty() || std::ranges::any_of(body.function.insts, must_jump)) return op;
  for (const AccumulatedCall& accumulated : found) {
    if (body[accumulated.call].signature() != body.function.signature) continue;
    if (op == Op::Nop) op = accumulated.op;
    if (accumulated.op == op) calls.push_back(accumulated.call);
  }
  return op;
}

// Removes the call and what depends on it. What would have been combined with its result is combined with `total`.
Value remove_call(Body& body, InstId call, Value total) {
  const InstId end = body.function[body[call].block].last;
  Value result = call;
  for (InstId id = body[call].next; id != end;) {
    const Inst inst = body[id];
    const bool depends = has_trait(inst.op, kPure) && (inst.args[0] == result || inst.args[1] == result);
    if (depends) {
      total = body.insert(id, inst.op, inst.type, total, inst.args[inst.args[0] == result]);
      result = id;
    }
    if (depends || inst.op == Op::SlotEnd || inst.op == Op::Result) body.function.unlink(id);
    id = inst.next;
  }
  body.function.unlink(call);
  return total;
}

void include_in_returns(Body& body, Op op, InstId total) {
  for (const BlockId block : body.function.layout) {
    const InstId exit = body.function[block].last;
    if (body[exit].op != Op::Return || body[exit].list_size() == 0) continue;
    const Value combined = body.insert(exit, op, body[total].type, total, body.function.list(body[exit])[0]);
    body.function.list(body[exit])[0] = combined;
  }
}

}  // namespace

void loop_tail_recursion(Body& body) {
  Function& function = body.function;
  const Signature& signature = body.module[function.signature];
  const auto is_copied = [](const AbiValue& operand) { return operand.place == AbiValue::Place::StackCopy; };
  if (!body.options.tail_calls || body.module.is_replaceable(function.global) ||
      std::ranges::any_of(signature.operands, is_copied))
    return;
  Table<InstId> calls;
  for (const InstId call : find_tail_calls(body)) {
    if (body[call].args[0] == Value(function.global) && body[call].signature() == function.signature)
      calls.push_back(call);
  }
  const Op op = add_accumulated_calls(body, calls);
  if (calls.empty()) return;

  // The parameters turn into the header's phis, so that their users need no change.
  const BlockId entry = function.entry();
  const BlockId header = body.split(function[entry].first);
  Table<BlockId> from = {entry};
  for (const InstId call : calls) from.push_back(body[call].block);
  for (InstId id = function[header].first; body[id].op == Op::Param; id = body[id].next) {
    Table<Value> inputs = {body.insert(body[id], entry)};
    for (const InstId call : calls) inputs.push_back(function.list(body[call])[body[id].imm]);
    body[id].op = Op::Phi;
    body[id].flags = 0;
    function.set_phi_inputs(body[id], from, inputs);
  }
  body.jump(entry, header);

  const InstId total = op == Op::Nop ? InstId() : body.insert_phi(header, signature.results[0].type, {}, {});
  Table<Value> totals;
  totals.push_back(total ? body.integer(body[total].type, op == Op::Mul ? 1 : op == Op::And ? -1 : 0) : Value());
  for (const InstId call : calls) {
    const BlockId block = body[call].block;
    totals.push_back(remove_call(body, call, total ? Value(total) : Value()));
    body.jump(block, header);
  }
  if (!total) return;
  function.set_phi_inputs(body[total], from, totals);
  include_in_returns(body, op, total);
}

}  // namespace quern::opt
