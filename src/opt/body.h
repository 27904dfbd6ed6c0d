// A function under optimization, with its cached analyses and the edits that passes share.
//
// There are no use lists. replace() turns an instruction into a forwarding Copy, and operands are resolved as a pass
// reaches them; settle() resolves the rest.
//
// Passes edit edges without touching phis. The next cfg() drops unreachable blocks and the phi inputs of lost edges,
// gives a new predecessor the inputs of its origin, and sorts inputs, so that input n is from predecessor n.
#pragma once

#include "ir/loops.h"
#include "opt/analysis/frontiers.h"
#include "opt/facts.h"

namespace quern::opt {

class Body {
 public:
  Body(Function& function, const Facts& facts, const Options& options)
      : function(function), module(facts.module), facts(facts), options(options) {}

  Function& function;
  Module& module;
  const Facts& facts;
  const Options& options;
  // No more inlining will come, so IsConstant and ObjectSize must be answered.
  bool is_final = false;
  // The level for this function: None if it must not be optimized.
  Level level = options.level;
  u32 inlining_rounds = 0;
  u32 only_call_depth = 0;  // see Inlinable
  // Set while no other function is being worked on, when a pass may add to the module.
  Facts* table_owner = nullptr;

  Inst& operator[](InstId id) { return function[id]; }
  const Inst& operator[](InstId id) const { return function[id]; }
  bool optimizes_size() const { return level == Level::Size || module[function.global].has(kAttrCold); }

  // Analyses. A reference stays as it is until the first request after edges_changed().

  const Cfg& cfg();
  const Dominators& dominators();
  const Loops& loops();
  // A preorder of the dominator tree in which a block also follows its predecessors, apart from those closing a cycle.
  std::span<const BlockId> dominator_order();
  Frontiers& dominance_frontiers();
  void edges_changed() {
    valid_ = 0;
    ++edit_count_;
  }
  // Grows when a value is made or replaced, or an edge changes.
  u64 edit_count() const { return edit_count_ + function.insts.size(); }
  // Not cached. The operands must be settled.
  Table<u32> count_uses() const;
  u32 predecessor_index(BlockId block, BlockId from) const;
  // Whether the block must keep its identity and its edges in: it is a pad, follows an Invoke or has a label.
  bool is_pinned(BlockId block) const;

  // Values.

  // A copy of the instruction that gives `value`, or a Nop.
  Inst definition(Value value) const { return value.is_inst() ? function[value.inst()] : Inst(); }
  Op op_of(Value value) const { return value.is_inst() ? function[value.inst()].op : Op::Nop; }
  Type type_of(Value value) const { return function.type_of(value); }
  // Sign-extended.
  std::optional<i64> word_constant(Value value) const {
    if (!value.is_constant() || !is_word(type_of(value))) return std::nullopt;
    return function.integer_value(value);
  }
  Value integer(Type type, i64 value) { return function.integer(type, value); }
  Value undefined(Type type);

  Value resolve(Value value) { return op_of(value) == Op::Copy ? follow_copies(value) : value; }
  void resolve_operands(InstId id) {
    function.for_each_operand(function[id], [&](Value& operand) { operand = resolve(operand); });
  }
  void replace(InstId id, Value value);
  void settle();

  // Instructions.

  InstId insert(const Inst& inst, BlockId block, InstId before = {}) {
    const InstId id = function.create(inst);
    function.link(id, block, before);
    return id;
  }
  // In front of `before`, and with its location.
  InstId insert(InstId before, Inst inst) {
    inst.location = function[before].location;
    return insert(inst, function[before].block, before);
  }
  InstId insert(InstId before, Op op, Type type, Value a = {}, Value b = {}, Value c = {}) {
    return insert(before, {.op = op, .type = type, .args = {a, b, c}});
  }
  InstId insert_compare(InstId before, Cond cond, Value a, Value b);
  InstId insert_phi(BlockId block, Type type, std::span<const BlockId> from, std::span<const Value> values);
  void move(InstId id, BlockId block, InstId before) {
    function.unlink(id);
    function.link(id, block, before);
  }
  // The first instruction of the block that others may be put in front of.
  InstId first_ordinary(BlockId block) const;

  // The loop may replace the phi that it is at.
  Function::PhiRange phis_of(BlockId block) const { return function.phis_of(block); }
  bool has_phis(BlockId block) const { return function.has_phis(block); }

  // Edges. Each of these counts as edges_changed().

  // A new, empty block in the layout. Its successors' phis treat it like `origin`.
  BlockId add_block(BlockId origin = {});
  void set_origin(BlockId block, BlockId origin);
  // Ends the block with `terminator`, in place of the one that it may have.
  void terminate(BlockId block, Inst terminator, std::span<const BlockId> successors = {});
  void jump(BlockId block, BlockId target) { terminate(block, {.op = Op::Jump}, {&target, 1}); }
  void branch(BlockId block, Value condition, BlockId if_true, BlockId if_false, u8 flags = 0);
  void redirect(BlockId block, BlockId from, BlockId to);
  // Moves `first` and what follows it to a new block, and leaves the old one without a terminator.
  BlockId split(InstId first);

  // Renumbers everything in layout order and frees what is dead.
  void compact();

 private:
  enum Analysis : u8 { kCfg = 1, kDominators = 2, kLoops = 4, kOrder = 8, kFrontiers = 16 };

  // True if the analysis must be computed now.
  bool claim(Analysis analysis) { return !(std::exchange(valid_, valid_ | analysis) & analysis); }
  Value follow_copies(Value value);
  void drop_unreachable_blocks();
  void match_phis_to_predecessors();

  u64 edit_count_ = 0;
  u8 valid_ = 0;
  bool has_copies_ = true;
  Cfg cfg_;
  Dominators dominators_;
  Loops loops_;
  Table<BlockId> dominator_order_;
  Frontiers frontiers_;
  Table<BlockId> origins_;
  std::array<InstId, std::size(kTypeInfo)> undefined_ = {};
};

// The type that a Load or a Store moves.
inline Type accessed_type(const Function& function, const Inst& inst) {
  return inst.op == Op::Load ? inst.type : function.type_of(inst.args[1]);
}
constexpr u32 bytes_accessed(Type type) { return type == Type::F80 ? 10 : size_of(type); }
constexpr bool is_block_operation(Op op) { return op == Op::MemCopy || op == Op::MemMove || op == Op::MemSet; }
constexpr bool is_slot_marker(Op op) { return op == Op::SlotStart || op == Op::SlotEnd; }
constexpr bool is_compare(Op op) { return op == Op::ICmp || op == Op::FCmp; }
constexpr bool is_extension(Op op) { return op == Op::ZExt || op == Op::SExt; }
constexpr bool is_volatile(const Inst& inst) {
  return has_trait(inst.op, kHasAlignment) && inst.op != Op::Alloca && inst.has(kVolatile);
}

// The log2 of the alignment of an address that is `offset` past one aligned to 1 << `alignment`.
constexpr u8 alignment_at(u8 alignment, i64 offset) {
  return std::countr_zero(static_cast<u64>(offset) | u64{1} << alignment);
}
constexpr Inst make_load(Type type, Value address, i32 offset, u8 alignment, AliasClass alias = 0) {
  return {
      .op = Op::Load, .type = type, .detail = alignment, .args = {address, {}, Value::from_bits(alias)}, .imm = offset};
}
constexpr Inst make_store(Value value, Value address, i32 offset, u8 alignment, AliasClass alias = 0) {
  return {.op = Op::Store, .detail = alignment, .args = {address, value, Value::from_bits(alias)}, .imm = offset};
}

// The successor that a Branch or a Switch takes when its operand is `value`.
BlockId successor_for(const Function& function, BlockId block, i64 value);

}  // namespace quern::opt
