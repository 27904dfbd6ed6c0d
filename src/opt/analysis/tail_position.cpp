// The return may be in the call's own block, or in the next one, behind phis.
#include "opt/analysis/tail_position.h"

#include "opt/analysis/alias.h"

namespace quern::opt {
namespace {

bool is_frame_exposed(Body& body) {
  for (const BlockId block : body.cfg().order()) {
    for (const InstId id : body.function.insts_of(block)) {
      const Op op = body[id].op;
      if (op == Op::Alloca || op == Op::VaStart || op == Op::FrameAddress) return true;
    }
  }
  const AliasAnalysis aliases(body);
  for (u32 slot = 0; slot < body.function.slots.size(); ++slot) {
    if (aliases.escapes(SlotId(slot))) return true;
  }
  return false;
}

InstId last_call(const Body& body, BlockId block) {
  InstId id = body.function.terminator(block).previous;
  while (id && (body[id].op == Op::SlotEnd || body[id].op == Op::Result)) id = body[id].previous;
  return id && body[id].op == Op::Call ? id : InstId();
}

// The Return that the block comes to without doing anything more, if there is one.
InstId return_after(const Body& body, BlockId block) {
  InstId id = body.function[block].last;
  if (body[id].op == Op::Jump) id = body.first_ordinary(body.function.successors(block)[0]);
  while (body[id].op == Op::SlotEnd) id = body[id].next;
  return body[id].op == Op::Return ? id : InstId();
}

bool returns_results_of(const Body& body, const Inst& exit, InstId call) {
  const Signature& own = body.module[body.function.signature];
  const Signature& callee = body.module[body[call].signature()];
  const auto is_x87 = [](const AbiValue& result) { return result.place == AbiValue::Place::X87Register; };
  if (own.results.empty()) return std::ranges::none_of(callee.results, is_x87);
  if (own.result != callee.result || exit.list_size() != own.results.size()) return false;
  for (u32 index = 0; index < exit.list_size(); ++index) {
    Value value = body.function.list(exit)[index];
    const Inst phi = body.definition(value);
    if (phi.op == Op::Phi && phi.block == exit.block && exit.block != body[call].block) {
      value = body.function.list(phi)[body.predecessor_index(exit.block, body[call].block)];
    }
    const Inst result = body.definition(value);
    const bool is_result =
        result.op == Op::Result && result.args[0] == Value(call) && result.imm == static_cast<i32>(index);
    if (!is_result && (index != 0 || value != Value(call))) return false;
  }
  return true;
}

}  // namespace

Table<InstId> find_tail_calls(Body& body) {
  Table<InstId> calls;
  for (const BlockId block : body.cfg().order()) {
    const InstId call = last_call(body, block);
    const InstId exit = call ? return_after(body, block) : InstId();
    if (exit && returns_results_of(body, body[exit], call)) calls.push_back(call);
  }
  if (!calls.empty() && is_frame_exposed(body)) calls.clear();
  return calls;
}

}  // namespace quern::opt
