#include "run/bridge.h"

#include "ir/builder.h"

namespace quern::run {

using namespace ir;

SignatureId Bridge::translate_signature(SignatureId id) {
  if (id.index >= signatures_.size()) signatures_.resize(id.index + 1);
  SignatureId& known = signatures_[id.index];
  const Signature& given = from_[id];
  if (!known) known = to_.intern_signature(given.result, given.params, given.fixed_count, given.is_variadic);
  return known;
}

std::span<const GlobalId> Bridge::translate_list(std::span<const GlobalId> list) {
  const std::span<GlobalId> copy = to_.arena.copy(list);
  for (GlobalId& id : copy) id = id ? translate(id) : id;
  return copy;
}

void Bridge::carry(Function& function, GlobalId global) {
  function.global = global;
  function.signature = translate_signature(function.signature);
  function.personality = function.pads.empty() ? GlobalId() : translate(function.personality);
  for (Inst& inst : function.insts) {
    // Some passes read every instruction, and those that are not in use may name anything.
    if (!inst.block || !function[inst.block].is_placed) inst = {};
    if (is_call(inst.op)) inst.imm = static_cast<i32>(translate_signature(inst.signature()).index);
    function.for_each_operand(inst, [&](Value& operand) {
      if (operand.is_global()) operand = translate(operand.global());
    });
  }
  for (Block& block : function.blocks) {
    if (!block.is_placed) block = {};
    if (block.label) block.label = translate(block.label);
  }
  for (Pad& pad : function.pads) {
    pad.catches = translate_list(pad.catches);
    pad.allowed = translate_list(pad.allowed);
  }
}

void Bridge::carry(Function& function, GlobalId global, const ModuleIndex& index, Sink& sink) {
  SmallVector<InstId> jumps;
  for_each_inst(function, [&](Inst& inst) {
    if (inst.op == Op::IndirectJump) jumps.push_back(function[inst.block].last);
    function.for_each_operand(inst, [&](Value& operand) {
      if (!operand.is_global() || from_[operand.global()].kind != GlobalKind::Label) return;
      operand = function.integer(kPointer, index[operand.global()].place);
    });
  });
  struct Target {
    u32 number;
    BlockId block;
  };
  SmallVector<Target> targets;
  for (const BlockId block : function.layout) {
    const GlobalId label = std::exchange(function[block].label, {});
    if (label) targets.push_back({index[label].place, block});
  }
  carry(function, global);
  if (jumps.empty() || targets.empty()) return;

  to_[global].attributes = (to_[global].attributes & ~kAttrAlwaysInline) | kAttrNoInline;
  std::ranges::sort(targets, {}, &Target::number);
  const u32 first = targets.front().number;
  Builder builder(to_);
  builder.attach(function);
  SmallVector<DataReference> references;
  for (const Target& target : targets)
    references.push_back({target.number - first, builder.label_address(target.block)});
  const GlobalId table = to_.add_global({.linkage = Linkage::Private,
                                         .attributes = kAttrConstant,
                                         .alignment = kLabelStep,
                                         .size = references.back().offset + kLabelStep});
  sink.define_variable(table, {.references = references});
  for (const InstId jump : jumps) {
    builder.insert_before(jump);
    const Value entry = builder.binary(Op::Add, table, function[jump].args[0]);
    const Value address = builder.load(kPointer, entry, -i64{first});
    function[jump].args[0] = address;
  }
}

Data Bridge::carry(const Data& data, const ModuleIndex& index) {
  const std::span<DataReference> kept = to_.arena.make_array<DataReference>(data.references.size());
  std::size_t kept_count = 0;
  std::span<u8> bytes;
  for (DataReference reference : data.references) {
    if (from_[reference.target].kind != GlobalKind::Label) {
      reference.target = translate(reference.target);
      if (reference.minus) reference.minus = translate(reference.minus);
      kept[kept_count++] = reference;
      continue;
    }
    if (bytes.empty()) {
      const DataReference& last = data.references.back();
      bytes = to_.arena.make_array<u8>(std::max<u64>(data.bytes.size(), last.offset + last.size));
      std::ranges::copy(data.bytes, bytes.begin());
    }
    const i64 value =
        reference.addend + index[reference.target].place - (reference.minus ? index[reference.minus].place : 0);
    std::memcpy(&bytes[reference.offset], &value, reference.size);
  }
  return {bytes.empty() ? data.bytes : bytes, kept.first(kept_count)};
}

}  // namespace quern::run
