// Flags the calls that can be jumps, and gives each a Return of its own.
#include "opt/analysis/tail_position.h"
#include "opt/passes.h"

namespace quern::opt {

void mark_tail_calls(Body& body) {
  if (!body.options.tail_calls) return;
  Function& function = body.function;
  // These have work to do after the last call.
  if (body.module[function.signature].staging_offset || body.module[function.global].has(kAttrRealignStack)) return;
  const auto is_on_stack = [](const AbiValue& operand) { return operand.place >= AbiValue::Place::Stack; };
  for (const InstId call : find_tail_calls(body)) {
    if (std::ranges::any_of(body.module[body[call].signature()].operands, is_on_stack)) continue;
    body[call].flags |= kTailCall;
    const BlockId block = body[call].block;
    while (body[call].next) function.unlink(body[call].next);
    SmallVector<Value> values;
    for (const AbiValue& result : body.module[function.signature].results) {
      const Inst later{.op = Op::Result, .type = result.type, .args = {call}, .imm = static_cast<i32>(values.size())};
      values.push_back(values.empty() ? call : body.insert(later, block));
    }
    Inst exit{.op = Op::Return};
    function.set_list(exit, values);
    body.terminate(block, exit);
  }
}

}  // namespace quern::opt
