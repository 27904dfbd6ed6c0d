// Turns a function's tail calls of itself into jumps back to its start.
#include "opt/analysis/tail_position.h"
#include "opt/passes.h"

namespace quern::opt {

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
  for (const InstId call : calls) {
    const BlockId block = body[call].block;
    for (InstId id = call; id; id = body[id].next) function.unlink(id);
    body.jump(block, header);
  }
}

}  // namespace quern::opt
