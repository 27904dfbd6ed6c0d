// Instruction selection. It leaves the IR as it is and gives each instruction that needs code a Node, which names the
// values that the code reads once addresses, loads and comparisons have been folded into it.
//
// The bits of a register above a value's type are unspecified. So a truncation is just another name for its operand, as
// is a zero extension of what the machine zero-extends anyway; both have the operand as their root.
#pragma once

#include "codegen/frame.h"
#include "ir/loops.h"

namespace quern::codegen::optimizing {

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
  IndexExtension extension = IndexExtension::None;
};

// A target numbers forms of its own from FirstSpecial.
enum class Form : u8 { Skipped, Plain, FirstSpecial };

constexpr Form special_form(u8 number) { return static_cast<Form>(static_cast<u8>(Form::FirstSpecial) + number); }

struct Node {
  static constexpr u8 kNoMemory = 0xff;
  static constexpr u32 kBaseOperand = 4;

  Form form = Form::Skipped;
  // A comparison, Branch or Select tests operands 0 and 1, of `type`, with this: ICmp, FCmp, And or an overflow test.
  Op op = Op::Nop;
  Type type = Type::Void;
  ir::Cond cond = ir::Cond::Ne;
  u8 memory = kNoMemory;  // the operand that is read from the address
  bool is_needed = false;
  bool is_zero_extended = false;       // something relies on the upper bits
  bool reads_late = false;             // its operands must stay out of the registers that it clobbers
  std::array<u8, 8> details = {};      // the target's own
  std::array<Value, 4> operands = {};  // a Select's choices are the last two
  Address address = {};

  Value operand_or_base(u32 index) const { return index == kBaseOperand ? address.base : operands[index]; }
};

// What an instruction asks of the allocator. Arguments, results and inline assembly are seen to without it.
struct Constraints {
  // How the result is best placed in an operand's register.
  enum class Tie : u8 {
    None,
    Slight,      // operand 0: it would save a little
    Always,      // operand `tied`
    Overwrites,  // operand 0, or either one of a commutative operation, if that is its last use
  };

  RegSet clobbers = 0;
  std::array<Register, 2> operand_hints = {};
  Register result_hint = {};
  Tie tie = Tie::None;
  u8 tied = 0;
};

constexpr bool is_overflow_test(Op op) { return op >= Op::SAddOverflow && op <= Op::UMulOverflow; }

class Selection {
 public:
  virtual ~Selection() = default;

  void run(const Emitter& emitter, const ir::Cfg& cfg);
  // For an instruction that has code.
  virtual Constraints constraints(InstId id) const = 0;
  // How many instructions it would save if this operand, a number or an address, were in a register.
  virtual u32 constant_cost(InstId id, u32 operand) const = 0;

  const Node& operator[](InstId id) const { return nodes_[id.index]; }
  // None for an undefined value.
  Value root(Value value) const { return value.is_inst() ? roots_[value.index()] : value; }
  std::span<const bool> used_slots() const { return used_slots_; }
  const FrameNeeds& needs() const { return needs_; }

  // Calls on_use(InstId) for each value that the instruction, which is not a phi, reads.
  template <class Visit>
  void for_each_use(InstId id, const Visit& on_use) const {
    const Node& node = nodes_[id.index];
    const auto use = [&](Value value) {
      if (value.is_inst()) on_use(value.inst());
    };
    for (const Value operand : node.operands) use(operand);
    use(node.address.base);
    use(node.address.index);
    if (!has_trait((*function_)[id].op, ir::kHasList)) return;
    for (const Value operand : function_->list((*function_)[id])) use(root(operand));
  }

 protected:
  struct Usage {
    u32 count = 0;
    u32 as_address = 0;
    u32 epoch = 0;  // equal for two instructions of one block with no write between them
  };

  // What a target supplies. The first tells whether the code for it leaves zeros in the register above its type.
  virtual bool clears_upper_bits(const Inst& inst) const = 0;
  // Fills in the node, and calls use() for each value that it names. The list is seen to already.
  virtual void select(Node& node, const Inst& inst) = 0;
  virtual Address select_address(Value pointer, i32 displacement, Type accessed) = 0;

  // The operands as they are, but with an address for the first if it is one.
  void select_plain(Node& node, const Inst& inst);
  // The instruction that decides `condition`, if the current one can do it again, or else a comparison of that with 0.
  Inst test_for(Value condition, bool (*is_test)(Op)) const;
  // The count of a shift or rotation, without a mask that the machine applies itself.
  Value shift_count(const Inst& inst) const;
  // Whether a sum that is an address is better added up by the access: it is then not needed for anything else.
  bool is_only_an_address(Value sum) const {
    return is_near(definition(sum)) && usage_[sum.index()].count == usage_[sum.index()].as_address;
  }
  bool is_near(const Inst& inst) const { return inst.block == (*function_)[current_].block; }
  Inst definition(Value value) const { return value.is_inst() ? (*function_)[value.inst()] : Inst(); }
  bool is_only_for_current(Value value) const;
  bool is_foldable_load(Value value) const;
  Value use(Value value);

  const Emitter* emitter_ = nullptr;
  ir::Function* function_ = nullptr;
  InstId current_;
  FlatVector<Usage> usage_;

 private:
  void survey(const ir::Cfg& cfg);
  Value find_root(InstId id);
  void visit(InstId id);

  FlatVector<Node> nodes_;
  FlatVector<Value> roots_;
  FlatVector<bool> used_slots_;
  FrameNeeds needs_;
};

}  // namespace quern::codegen::optimizing
