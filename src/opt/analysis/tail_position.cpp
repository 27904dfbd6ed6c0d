// The return may be in the call's own block, or in the next one, behind phis.
#include "opt/analysis/tail_position.h"

#include "opt/analysis/alias.h"
#include "opt/analysis/cost.h"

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

// What `exit` returns when it is reached from the block.
Value returned_from(const Body& body, BlockId block, const Inst& exit, u32 index) {
  const Value value = body.function.list(exit)[index];
  const Inst phi = body.definition(value);
  if (phi.op != Op::Phi || phi.block != exit.block || exit.block == block) return value;
  return body.function.list(phi)[body.predecessor_index(exit.block, block)];
}

// Nop, unless the call's value goes through nothing but one operation on its way to being `returned`.
Op accumulating_op(const Body& body, InstId call, Value returned, const Table<u32>& uses) {
  Op op = Op::Nop;
  InstId total = call;
  for (InstId id = body[call].next; !is_terminator(body[id].op); id = body[id].next) {
    const Inst& inst = body[id];
    const bool is_associative = inst.op == Op::Add || (inst.op >= Op::Mul && inst.op <= Op::Xor);
    const bool takes_total = inst.args[0] == Value(total) || inst.args[1] == Value(total);
    if (!is_associative || !takes_total || (op != Op::Nop && inst.op != op) || uses[total.index] != 1) continue;
    op = inst.op;
    total = id;
  }
  return returned == Value(total) && uses[total.index] == 1 ? op : Op::Nop;
}

bool returns_results_of(const Body& body, const Inst& exit, InstId call) {
  const Signature& own = body.module[body.function.signature];
  const Signature& callee = body.module[body[call].signature()];
  const auto is_x87 = [](const AbiValue& result) { return result.place == AbiValue::Place::X87Register; };
  if (own.results.empty()) return std::ranges::none_of(callee.results, is_x87);
  if (own.result != callee.result || exit.list_size() != own.results.size()) return false;
  for (u32 index = 0; index < exit.list_size(); ++index) {
    const Value value = returned_from(body, body[call].block, exit, index);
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

Table<AccumulatedCall> find_accumulated_calls(Body& body) {
  const Function& function = body.function;
  const std::span<const AbiValue> results = body.module[function.signature].results;
  Table<AccumulatedCall> calls;
  if (results.size() != 1 || (results[0].type != Type::I32 && results[0].type != Type::I64)) return calls;
  Table<u32> uses;
  for (const BlockId block : body.cfg().order()) {
    const InstId exit = return_after(body, block);
    if (!exit || body[exit].list_size() != 1) continue;
    InstId call = function.terminator(block).previous;
    while (call && (body[call].op == Op::SlotEnd || can_speculate(body, body[call]))) call = body[call].previous;
    if (!call || body[call].op != Op::Call || body[call].args[0] != Value(function.global)) continue;
    if (uses.empty()) uses = body.count_uses();
    const Op op = accumulating_op(body, call, returned_from(body, block, body[exit], 0), uses);
    if (op != Op::Nop) calls.push_back({call, op});
  }
  if (!calls.empty() && is_frame_exposed(body)) calls.clear();
  return calls;
}

}  // namespace quern::opt
