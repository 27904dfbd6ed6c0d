// Instruction selection. It leaves the IR as it is and gives each instruction that needs code a Node, which names the
// values that the code reads once addresses, loads and comparisons have been folded into it.
//
// The bits of a register above a value's type are unspecified. So a truncation is just another name for its operand, as
// is a zero extension of what the machine zero-extends anyway; both have the operand as their root.
#pragma once

#include "codegen/x86_64/frame.h"
#include "codegen/x86_64/inline_asm.h"
#include "ir/loops.h"

namespace quern::codegen::x86_64::optimizing {

using ir::BlockId;
using ir::Inst;
using ir::InstId;
using ir::Op;
using ir::Type;
using ir::Value;

// A flag for a Copy whose result is to have a place of its own.
inline constexpr u8 kRealCopy = 1;

// The base may be a slot or a global.
struct Address {
  Value base = {};
  Value index = {};
  i32 displacement = 0;
  u8 scale = 1;
};

enum class Form : u8 {
  Skipped,
  Plain,
  Lea,       // the value is the address
  Update,    // a Store that applies `op` and operand 1 to memory
  Extremum,  // a Select that is the minimum or, if `cond` is FGt, the maximum of operands 0 and 1
};

struct Node {
  static constexpr u8 kNoMemory = 0xff;

  Form form = Form::Skipped;
  // A comparison, Branch or Select tests operands 0 and 1, of `type`, with this: ICmp, FCmp, And or an overflow test.
  Op op = Op::Nop;
  Type type = Type::Void;
  ir::Cond cond = ir::Cond::Ne;
  u8 memory = kNoMemory;  // the operand that is read from the address
  bool is_needed = false;
  bool is_zero_extended = false;       // something relies on the upper bits
  std::array<Value, 4> operands = {};  // a Select's choices are the last two
  Address address = {};
};

constexpr bool is_call(Op op) { return op == Op::Call || op == Op::Invoke; }

inline bool is_tail_call(const ir::Module& module, const Inst& inst) {
  return inst.op == Op::Call && inst.has(ir::kTailCall) && !inst.has(ir::kForwardsVarargs) &&
         module[inst.signature()].used.stack_size == 0;
}

class Selection {
 public:
  void run(const Emitter& emitter, const ir::Cfg& cfg);

  const Node& operator[](InstId id) const { return nodes_[id.index]; }
  // None for an undefined value.
  Value root(Value value) const { return value.is_inst() ? roots_[value.index()] : value; }
  std::span<const bool> used_slots() const { return used_slots_; }
  const FrameNeeds& needs() const { return needs_; }

  // Calls visit(InstId) for each value that the instruction, which is not a phi, reads.
  template <class Visit>
  void for_each_use(InstId id, const Visit& visit) const {
    const Node& node = nodes_[id.index];
    const auto use = [&](Value value) {
      if (value.is_inst()) visit(value.inst());
    };
    for (const Value operand : node.operands) use(operand);
    use(node.address.base);
    use(node.address.index);
    if (!has_trait((*function_)[id].op, ir::kHasList)) return;
    for (const Value operand : function_->list((*function_)[id])) use(root(operand));
  }

 private:
  struct Usage {
    u32 count = 0;
    u32 as_address = 0;
    u32 epoch = 0;  // equal for two instructions of one block with no write between them
  };

  void survey(const ir::Cfg& cfg);
  Value find_root(InstId id);
  void select(InstId id);
  void select_arithmetic(Node& node, const Inst& inst);
  void select_store(Node& node, const Inst& inst);
  void select_choice(Node& node, const Inst& inst);
  void select_test(Node& node, Value condition, bool is_own);
  bool select_lea(Node& node, const Inst& inst);
  void select_operands(Node& node, Value a, Value b, bool folds_a, bool folds_b);
  Address select_address(Value pointer, i32 displacement);
  void select_index(Address& address, Value index);

  Inst definition(Value value) const { return value.is_inst() ? (*function_)[value.inst()] : Inst(); }
  bool is_only_for_current(Value value) const;
  bool is_foldable_load(Value value) const;
  bool is_scaled_index(Value value) const;
  Value use(Value value);

  const Emitter* emitter_ = nullptr;
  ir::Function* function_ = nullptr;
  FlatVector<Node> nodes_;
  FlatVector<Value> roots_;
  FlatVector<Usage> usage_;
  FlatVector<bool> used_slots_;
  FrameNeeds needs_;
  InstId current_;
};

}  // namespace quern::codegen::x86_64::optimizing
