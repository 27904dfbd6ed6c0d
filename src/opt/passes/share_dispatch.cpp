// Sends every computed goto through one IndirectJump, and makes that the only way into each labelled block. There are
// then as many edges as labels, not their square, and no labelled block ever needs a phi, which it may not have.
#include "opt/passes.h"

namespace quern::opt {

void share_dispatch(Body& body) {
  Function& function = body.function;
  Table<BlockId> sources;
  Table<Value> addresses;
  Table<BlockId> labelled;
  for (const BlockId block : function.layout) {
    if (function[block].label) labelled.push_back(block);
    if (function.terminator(block).op != Op::IndirectJump) continue;
    sources.push_back(block);
    addresses.push_back(function.terminator(block).args[0]);
  }
  for (BlockId& block : labelled) {
    const BlockId stub = body.add_block();
    function[stub].label = std::exchange(function[block].label, {});
    body.jump(stub, std::exchange(block, stub));
  }
  if (sources.empty()) return;
  const BlockId dispatch = body.add_block();
  const Value address = body.insert_phi(dispatch, kPointer, sources, addresses);
  body.terminate(dispatch, {.op = Op::IndirectJump, .args = {address}}, labelled);
  for (const BlockId block : sources) body.jump(block, dispatch);
}

}  // namespace quern::opt
