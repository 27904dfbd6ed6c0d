// Inlining at an Invoke also reroutes the callee's exceptions: its calls unwind to the caller's pad, its own pads gain
// that pad's clauses, and where it resumed it jumps into the pad's code.
#include "opt/inliner.h"

#include "debug/records.h"
#include "opt/importer.h"

namespace quern::opt {
namespace {

bool is_library(const Module& module, const Function& function) {
  const u32 symbol = function.global.index;
  return module.debug && symbol < module.debug->functions.size() && module.debug->functions[symbol].is_library;
}

}  // namespace

bool call_matches(const Module& module, const Inst& call, const Function& callee) {
  if (call.signature() == callee.signature) return true;
  const Signature& given = module[call.signature()];
  const Signature& taken = module[callee.signature];
  const auto same = [](const AbiValue& a, const AbiValue& b) {
    return a.type == b.type && a.place == b.place && a.size == b.size;
  };
  if (given.operands.size() < taken.operands.size() || given.params.size() < taken.params.size()) return false;
  return std::ranges::equal(given.results, taken.results, same) &&
         std::ranges::equal(given.operands.first(taken.operands.size()), taken.operands, same);
}

Value Inliner::pass_argument(InstId call, const AbiValue& operand, Value argument) {
  if (operand.place != AbiValue::Place::StackCopy) return argument;
  const SlotId copy = function_.add_slot(operand.size, operand.alignment);
  body_.insert(call, Op::SlotStart, Type::Void, copy);
  body_.insert(call, Op::MemCopy, Type::Void, copy, argument, body_.integer(Type::I64, operand.size));
  return copy;
}

void Inliner::inline_call(InstId id, const Function& callee) {
  const Inst call = body_[id];
  const BlockId block = call.block;
  const BlockId pad = call.op == Op::Invoke ? function_.successors(block)[1] : BlockId();
  const BlockId continuation = pad ? function_.successors(block)[0] : body_.split(call.next);

  const u32 first_slot = function_.slots.size();
  Importer importer(function_, callee, call.location);
  // The library's wrappers nest many deep, and hand the same few values down.
  if (!callee.bindings.empty() && is_library(body_.module, callee) && is_library(body_.module, function_))
    importer.hide_own_variables();
  for (InstId param = callee[callee.entry()].first; callee[param].op == Op::Param; param = callee[param].next) {
    const i32 index = callee[param].imm;
    importer.substitute(param,
                        pass_argument(id, body_.module[callee.signature].operands[index], function_.list(call)[index]));
  }
  const u32 first_callee_slot = function_.slots.size();
  const u32 first_block = function_.blocks.size();
  importer.import();
  renew_labels(first_block);

  Table<BlockId> exits;
  Table<bool> has_start;
  has_start.resize(function_.slots.size() - first_callee_slot);
  for (u32 index = first_block, end = function_.blocks.size(); index < end; ++index) {
    const BlockId copy(index);
    function_[copy].is_cold |= function_[block].is_cold || body_.module[callee.global].has(kAttrCold);
    for (const InstId inst : function_.insts_of(copy)) {
      if (body_[inst].op == Op::SlotStart) has_start[body_[inst].args[0].index() - first_callee_slot] = true;
      // The caller has more to do after it.
      if (body_[inst].op == Op::Call && !call.has(kTailCall)) body_[inst].flags &= ~kTailCall;
    }
    if (body_.module[callee.signature].is_variadic) forward_varargs(call, callee, copy);
    if (pad) route_exceptions(copy, block, pad);
  }
  for (u32 index = first_block; index < function_.blocks.size(); ++index) {
    if (function_.terminator(BlockId(index)).op == Op::Return) exits.push_back(BlockId(index));
  }
  merge_results(id, continuation, exits);
  body_.jump(block, BlockId(first_block));
  for (u32 slot = first_slot; slot < function_.slots.size(); ++slot) {
    if (slot >= first_callee_slot && !has_start[slot - first_callee_slot]) {
      body_.insert(function_[block].last, Op::SlotStart, Type::Void, SlotId(slot));
    }
    body_.insert(body_.first_ordinary(continuation), Op::SlotEnd, Type::Void, SlotId(slot));
  }
}

// Each copy of a labelled block has an address of its own.
void Inliner::renew_labels(u32 first_block) {
  SmallVector<std::array<GlobalId, 2>> renamings;
  const std::span<Block> copies = std::span<Block>(function_.blocks).subspan(first_block);
  for (Block& copy : copies) {
    if (copy.label) copy.label = renamings.push_back({copy.label, body_.table_owner->add_label()})[1];
  }
  if (renamings.empty()) return;
  std::ranges::sort(renamings);
  for (const Block& copy : copies) {
    for (InstId id = copy.first; id; id = body_[id].next) {
      function_.for_each_operand(body_[id], [&](Value& operand) {
        if (!operand.is_global()) return;
        const auto* found =
            std::ranges::lower_bound(renamings, operand.global(), {}, [](auto pair) { return pair[0]; });
        if (found != renamings.end() && (*found)[0] == operand.global()) operand = (*found)[1];
      });
    }
  }
}

void Inliner::forward_varargs(const Inst& call, const Function& callee, BlockId block) {
  Module& module = body_.module;
  const std::span<const AbiType> extra_params =
      module[call.signature()].params.subspan(module[callee.signature].params.size());
  for (const InstId id : function_.insts_of(block)) {
    const Inst inst = body_[id];
    if (inst.op == Op::VarargCount) {
      Value count = body_.integer(inst.type, extra_params.size());
      if (call.has(kForwardsVarargs)) count = body_.insert(id, Op::Add, inst.type, body_.insert(id, inst), count);
      body_.replace(id, count);
    }
    if (!is_call(inst.op) || !inst.has(kForwardsVarargs)) continue;
    const Signature& signature = module[inst.signature()];
    SmallVector<AbiType> params(signature.params);
    params.append(extra_params);
    Table<Value> arguments(function_.list(inst));
    arguments.append(function_.list(call).subspan(module[callee.signature].operands.size()));
    function_.set_list(body_[id], arguments);
    body_[id].imm =
        static_cast<i32>(module.intern_signature(signature.result, params, signature.fixed_count, true).index);
    if (!call.has(kForwardsVarargs)) body_[id].flags &= ~kForwardsVarargs;
  }
}

InstId Inliner::landing_pad_of(BlockId block) const {
  const InstId id = function_.after_phis(block);
  return body_[id].op == Op::LandingPad ? id : InstId();
}

void Inliner::route_exceptions(BlockId block, BlockId call_block, BlockId pad) {
  body_.set_origin(block, call_block);
  if (const InstId own = landing_pad_of(block)) {
    const Pad outer = function_.pads[body_[landing_pad_of(pad)].imm];
    Pad& inner = function_.pads[body_[own].imm];
    if (!contains(inner.catches, GlobalId())) {
      SmallVector<GlobalId> catches(inner.catches);
      for (const GlobalId type : outer.catches) {
        if (!contains(catches, type)) catches.push_back(type);
      }
      inner = {body_.facts.keep(catches), outer.allowed, outer.has_filter, inner.is_cleanup || outer.is_cleanup};
    }
  }
  const InstId terminator = function_[block].last;
  for (InstId id = body_[terminator].previous; id; id = body_[id].previous) {
    if (body_[id].op != Op::Call || !body_.facts.effects(body_[id]).may_unwind) continue;
    const BlockId rest = body_.split(body_[id].next);
    body_[id].op = Op::Invoke;
    function_.set_successors(block, std::array{rest, pad});
  }
  if (const Inst resume = body_[terminator]; resume.op == Op::Resume) {
    resumptions_.push_back({pad, resume.block, resume.args[0], resume.args[1]});
    body_.jump(resume.block, pad);
  }
}

void Inliner::merge_results(InstId call, BlockId continuation, std::span<const BlockId> exits) {
  const auto merge = [&](InstId result, u32 index) {
    const Type type = body_[result].type;
    Table<Value> values;
    for (const BlockId exit : exits) {
      const Inst& terminator = function_.terminator(exit);
      values.push_back(terminator.list_size() ? function_.list(terminator)[index] : body_.undefined(type));
    }
    body_.replace(result, exits.empty()       ? body_.undefined(type)
                          : exits.size() == 1 ? values[0]
                                              : body_.insert_phi(continuation, type, exits, values));
  };
  for (InstId id = function_[continuation].first; body_[id].op == Op::Result; id = body_[id].next)
    merge(id, body_[id].imm);
  if (body_[call].type == Type::Void) {
    function_.unlink(call);
  } else {
    merge(call, 0);
  }
  for (const BlockId exit : exits) body_.jump(exit, continuation);
}

// Moves the landing to a new block, which it returns. What was the pad becomes an ordinary block, whose phis take the
// place, and the ids, of the exception and the selector.
BlockId Inliner::open_pad(std::span<const Resumption> resumptions) {
  const BlockId pad = resumptions[0].pad;
  const BlockId landing = body_.add_block();
  for (const InstId phi : body_.phis_of(pad)) {
    const Table<BlockId> from(function_.phi_blocks(body_[phi]));
    const Value copy = body_.insert_phi(landing, body_[phi].type, from, Table<Value>(function_.list(body_[phi])));
    function_.add_phi_input(body_[phi], landing, copy);
  }
  const InstId exception = landing_pad_of(pad);
  const InstId selector = body_[exception].next;
  const InstId new_exception = body_.insert(body_[exception], landing);
  const auto turn_into_phi = [&](InstId id, Value landed, Value Resumption::*field) {
    Table<BlockId> from = {landing};
    Table<Value> values = {landed};
    for (const Resumption& resumption : resumptions) {
      from.push_back(resumption.from);
      values.push_back(resumption.*field);
    }
    body_[id].op = Op::Phi;
    function_.set_phi_inputs(body_[id], from, values);
  };
  turn_into_phi(exception, new_exception, &Resumption::exception);
  if (body_[selector].op == Op::Result) {
    Inst copy = body_[selector];
    copy.args[0] = new_exception;
    turn_into_phi(selector, body_.insert(copy, landing), &Resumption::selector);
  }
  body_.jump(landing, pad);
  return landing;
}

void Inliner::finish() {
  if (resumptions_.empty()) return;
  std::ranges::stable_sort(resumptions_, {}, &Resumption::pad);
  Table<BlockId> landings;
  landings.resize(function_.blocks.size());
  for (const Resumption* first = resumptions_.begin(); first != resumptions_.end();) {
    const Resumption* last = std::ranges::upper_bound(resumptions_, first->pad, {}, &Resumption::pad);
    landings[first->pad.index] = open_pad({first, last});
    first = last;
  }
  for (const BlockId block : function_.layout) {
    if (function_.terminator(block).op != Op::Invoke) continue;
    BlockId& pad = function_.successors(block)[1];
    if (landings[pad.index]) pad = landings[pad.index];
  }
}

}  // namespace quern::opt
