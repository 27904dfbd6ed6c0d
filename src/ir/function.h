// A function body in SSA form. Everything is in flat tables that only grow, so ids stay valid while the function is
// edited; references and spans into a table do not survive an addition to it.
//
// Instructions are doubly linked within their block, which ends with a terminator. A block knows its successors;
// predecessors and uses are analyses. Blocks that are not in `layout` do not exist.
#pragma once

#include "base/small_vector.h"
#include "ir/inline_asm.h"
#include "ir/inst.h"

namespace quern::ir {

struct Block {
  InstId first = {};
  InstId last = {};
  u32 successor_start = 0;  // in Function::block_pool
  u32 successor_count = 0;
  GlobalId label = {};     // set if its address is taken: a global of kind Label. Such a block has no phis.
  bool is_placed = false;  // it has been added to the layout
  bool is_cold = false;
};

// An object in the frame.
struct Slot {
  u64 size = 0;
  u32 alignment = 1;
  bool has_array = false;        // -fstack-protector-strong guards it
  bool has_char_array = false;   // -fstack-protector guards it
  bool stays_in_memory = false;  // a debugger expects it there
  bool holds_address = false;    // of `variable`, and not the variable itself
  u32 variable = 0;              // its entry in the debug records, if it has one
  u32 inlined_call = 0;          // the one that `variable` belongs to; see Location::call
};

struct Constant {
  u64 low = 0;  // a word is sign-extended; other types have zeros above their size
  u64 high = 0;
  Type type = Type::Void;

  u128 bits() const { return u128{high} << 64 | low; }
  bool operator==(const Constant&) const = default;
};

// Sends low <= value <= high, all sign-extended, to a successor of the block.
struct SwitchCase {
  i64 low;
  i64 high;
  u32 successor;
};

// What a LandingPad handles, in order. The spans live in Module::arena or in the function's owner.
struct Pad {
  std::span<const GlobalId> catches;  // type_info objects; "none" catches everything
  // A dynamic exception specification: a type that is not in `allowed` enters with a negative selector.
  std::span<const GlobalId> allowed;
  bool has_filter = false;
  bool is_cleanup = false;  // everything else enters too, with selector 0
};

// What a debugger shows for a variable, or for some of its bytes, at the instructions of one location. It is no use of
// the value: one that is not at hand when the code gets there is shown as optimized out.
struct VariableValue {
  u32 variable;  // its entry in the debug records
  Value value;
  i32 addend = 0;
  u8 offset = 0;            // in the variable
  u8 size = 0;              // taken from the low end of the value
  u8 whole_size = 0;        // of the variable; 0 if it is too large to be split
  bool is_address = false;  // all of the variable is in memory there
};

// A function's own first two locations are those of its name and of its closing brace.
inline constexpr LocationIndex kOpeningLocation = 1, kClosingLocation = 2;

struct Location {
  u32 line = 0;
  LocationIndex inlined_at = 0;
  u32 file = 0;   // see debug::Unit::files
  u32 scope = 0;  // the debug entry of the innermost block or function
  u32 call = 0;   // where a call was inlined: its number from 1, which copies of the location share
  // In Function::bindings, with the pieces of a variable together and in order. Locations may share them.
  u32 first_binding = 0;
  u16 binding_count = 0;
  bool is_prologue = false;
};

class Function {
 public:
  GlobalId global;
  SignatureId signature;
  GlobalId personality;     // needed if there are pads
  u64 target_features = 0;  // a set of Feature bits

  FlatVector<Inst> insts;
  FlatVector<Block> blocks;
  FlatVector<BlockId>
      layout;  // the entry block, which has no predecessor, and then the others in the order of emission
  FlatVector<Slot> slots;
  FlatVector<Constant> constants;
  FlatVector<Value> value_pool;
  FlatVector<BlockId> block_pool;
  FlatVector<SwitchCase> case_pool;
  FlatVector<Pad> pads;
  FlatVector<const InlineAsm*> asms;
  FlatVector<Location> locations;      // empty, or led by an unused entry
  FlatVector<VariableValue> bindings;  // only under -g with optimization
  u32 inlined_call_count = 0;

  // Empties the function and keeps its storage.
  void clear();

  Inst& operator[](InstId id) { return insts[id.index]; }
  const Inst& operator[](InstId id) const { return insts[id.index]; }
  Block& operator[](BlockId id) { return blocks[id.index]; }
  const Block& operator[](BlockId id) const { return blocks[id.index]; }
  Slot& operator[](SlotId id) { return slots[id.index]; }
  const Slot& operator[](SlotId id) const { return slots[id.index]; }
  BlockId entry() const { return layout[0]; }

  // Values.

  Type type_of(Value value) const {
    if (value.is_inst()) return insts[value.index()].type;
    if (value.is_small()) return value.small_type();
    return value.kind() == Value::Kind::Constant ? constants[value.index()].type : kPointer;
  }
  // `value` is truncated, or for I128 sign-extended, to the integer type.
  Value integer(Type type, i64 value) {
    if (is_word(type)) [[likely]] {
      value = sign_extend(type, value);
      if (Value::fits_small(value)) [[likely]] {
        return Value::small(type, static_cast<i32>(value));
      }
    }
    return constant(type, static_cast<u128>(i128{value}));
  }
  // A constant of any type from its bits in memory.
  Value constant(Type type, u128 bits);
  // For a constant of a word type: sign-extended.
  i64 integer_value(Value value) const {
    return value.is_small() ? value.small_value() : static_cast<i64>(constants[value.index()].low);
  }
  // For any constant. Words are sign-extended to 64 bits.
  u128 constant_bits(Value value) const {
    return value.is_small() ? static_cast<u64>(i64{value.small_value()}) : constants[value.index()].bits();
  }

  // Operands.

  std::span<Value> list(const Inst& inst) { return {value_pool.data() + inst.list_start(), inst.list_size()}; }
  std::span<const Value> list(const Inst& inst) const {
    return {value_pool.data() + inst.list_start(), inst.list_size()};
  }
  // `values` must not point into value_pool.
  void set_list(Inst& inst, std::span<const Value> values) {
    inst.set_list_range(value_pool.size(), values.size());
    value_pool.append(values);
  }
  // Calls visit(Value&) for the fixed operands and then the list.
  template <class Visit>
  void for_each_operand(Inst& inst, Visit&& visit) {
    for (Value& value : std::span(inst.args, operand_count(inst.op))) visit(value);
    if (!has_trait(inst.op, kHasList)) return;
    for (Value& value : list(inst)) visit(value);
  }
  template <class Visit>
  void for_each_operand(const Inst& inst, Visit&& visit) const {
    const_cast<Function*>(this)->for_each_operand(const_cast<Inst&>(inst), [&](Value value) { visit(value); });
  }

  // A phi's input list(phi)[n] comes from phi_blocks(phi)[n].
  std::span<BlockId> phi_blocks(const Inst& phi) { return {block_pool.data() + phi.imm, phi.list_size()}; }
  std::span<const BlockId> phi_blocks(const Inst& phi) const { return {block_pool.data() + phi.imm, phi.list_size()}; }
  // Neither span may point into the pools.
  void set_phi_inputs(Inst& phi, std::span<const BlockId> from, std::span<const Value> values);
  // Copies the phi's inputs: use set_phi_inputs for many.
  void add_phi_input(Inst& phi, BlockId from, Value value);
  Value phi_input(const Inst& phi, BlockId from) const;

  // Sorted and disjoint.
  std::span<const SwitchCase> switch_cases(const Inst& inst) const {
    return {case_pool.data() + inst.list_start(), inst.list_size()};
  }

  // Blocks.

  // The block is not yet in the layout.
  BlockId add_block() {
    blocks.push_back({});
    return BlockId(blocks.size() - 1);
  }
  void place(BlockId id) {
    (*this)[id].is_placed = true;
    layout.push_back(id);
  }
  // One block may appear more than once.
  std::span<BlockId> successors(BlockId id) {
    return {block_pool.data() + (*this)[id].successor_start, (*this)[id].successor_count};
  }
  std::span<const BlockId> successors(BlockId id) const { return const_cast<Function*>(this)->successors(id); }
  // `targets` must not point into block_pool.
  void set_successors(BlockId id, std::span<const BlockId> targets) {
    (*this)[id].successor_start = block_pool.size();
    (*this)[id].successor_count = targets.size();
    block_pool.append(targets);
  }
  Inst& terminator(BlockId id) { return (*this)[(*this)[id].last]; }
  const Inst& terminator(BlockId id) const { return (*this)[(*this)[id].last]; }
  // Makes the phis of `id` name `to` where they named `from`.
  void rename_predecessor(BlockId id, BlockId from, BlockId to);
  // Moves `first`, the instructions after it and the successors to a new block, which is not yet in the layout. The
  // old block is left without a terminator.
  BlockId split_block(InstId first);

  // Instructions.

  // The instruction is in no block yet.
  InstId create(const Inst& inst) {
    insts.push_back(inst);
    return InstId(insts.size() - 1);
  }
  // Links `id` into `block` in front of `before`, or at the end if that is none.
  void link(InstId id, BlockId block, InstId before = {});
  // Leaves `next` as it was, so that a walk can go on from the instruction.
  void unlink(InstId id);

  // for (InstId id : function.insts_of(block)). The loop may unlink `id`; it visits what is inserted after `id`.
  struct InstRange {
    const Function* function;
    InstId id;

    InstRange begin() const { return *this; }
    InstId end() const { return {}; }
    InstId operator*() const { return id; }
    void operator++() { id = (*function)[id].next; }
    bool operator!=(InstId other) const { return id != other; }
  };
  InstRange insts_of(BlockId id) const { return {this, (*this)[id].first}; }
  // The same for the phis, which lead a block.
  struct PhiRange : InstRange {
    PhiRange begin() const { return *this; }
    bool operator!=(InstId) const { return id && (*function)[id].op == Op::Phi; }
  };
  PhiRange phis_of(BlockId id) const { return {insts_of(id)}; }
  bool has_phis(BlockId id) const { return (*this)[(*this)[id].first].op == Op::Phi; }
  InstId after_phis(BlockId block) const {
    InstId id = (*this)[block].first;
    while ((*this)[id].op == Op::Phi) id = (*this)[id].next;
    return id;
  }

  SlotId add_slot(u64 size, u32 alignment) {
    slots.push_back({size, alignment});
    return SlotId(slots.size() - 1);
  }
  LocationIndex add_location(const Location& location);
  std::span<const VariableValue> bindings_of(const Location& location) const {
    return {bindings.data() + location.first_binding, location.binding_count};
  }

 private:
  FlatVector<u32> constant_table_;  // open addressing; an entry is an index into `constants` plus one
};

// Calls visit(inst) for the instructions of the blocks in the layout.
template <class FunctionType, class Visit>
void for_each_inst(FunctionType& function, const Visit& visit) {
  for (const BlockId block : function.layout) {
    for (const InstId id : function.insts_of(block)) visit(function[id]);
  }
}

// Whether it calls setjmp or the like.
inline bool has_call_that_returns_twice(const Function& function) {
  return std::any_of(function.insts.begin(), function.insts.end(),
                     [](const Inst& inst) { return is_call(inst.op) && inst.has(kReturnsTwice); });
}

}  // namespace quern::ir
