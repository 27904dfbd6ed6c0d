// The optimizing back end: it selects instructions, allocates registers, and then emits the blocks in layout order.
//
// Fixed registers, two-address forms and operands that are in the frame are all dealt with here, one instruction at a
// time, with r11 and whichever other register happens to be free.
#pragma once

#include "codegen/x86_64/optimizing/allocator.h"

namespace quern::codegen::x86_64::optimizing {

// Where an operand is.
struct Place {
  enum class Kind : u8 { Register, Memory, Constant };  // the address of a slot or a global is a constant too

  Place(Reg in) : kind(Kind::Register), reg(in) {}
  Place(const Mem& at) : kind(Kind::Memory), memory(at) {}
  Place(Value value) : kind(Kind::Constant), constant(value) {}

  bool is_register() const { return kind == Kind::Register; }
  bool is_memory() const { return kind == Kind::Memory; }
  bool is_constant() const { return kind == Kind::Constant; }
  bool reads(Reg other) const { return reg == other || memory.base == other || memory.index == other; }
  // For registers and the frame.
  bool operator==(const Place& other) const {
    return kind == other.kind && !is_constant() && reg == other.reg && memory.base == other.memory.base &&
           memory.displacement == other.memory.displacement;
  }

  Kind kind;
  Reg reg = Reg::None;
  Mem memory = {};
  Value constant = {};
};

struct Move {
  Place to;
  Place from;
  Type type;
};
using Moves = SmallVector<Move, 8>;

class Compiler final : public FunctionCompiler {
 public:
  explicit Compiler(Emitter& emitter);
  void compile() override;

 private:
  // The moves of an edge that cannot hold them itself.
  struct Stub {
    Label label;
    BlockId target;
    u32 first_move;
    u32 move_count;
    bool is_landing;
  };
  struct Cached {
    Reg reg;
    Position from;
    Position until;
  };

  // compiler.cpp
  bool prepare();
  void analyze();
  void allocate(RegSet withheld);
  bool try_compile(RegSet withheld);
  void emit_block(BlockId block);
  void emit_inst(InstId id, const Inst& inst, const Node& node);
  void enter_block(BlockId block);
  Moves edge_moves(BlockId target);
  Label edge_label(BlockId target, const Moves& moves, bool is_landing = false);
  void leave_for(BlockId target, Moves& moves);
  void emit_stubs();
  void emit_branch(const Node& node);
  void emit_switch(const Inst& inst, const Node& node);
  bool starts_with_phi(BlockId block) const { return (*function_)[(*function_)[block].first].op == Op::Phi; }

  // operands.cpp
  Mem home(const Bundle& bundle) const { return frame_.at(home_offsets_[bundle.home]); }
  Place place_at(Value value, Position position) const;
  Place place(Value value) const { return place_at(value, position_); }
  Place result_place(InstId id) const { return place_at(id, liveness_.definition(id).position); }
  Place operand(const Node& node, u32 index) {
    return index == node.memory ? address(node.address) : place(node.operands[index]);
  }
  Mem address(const Address& address);
  Reg temporary();
  Reg temporary(Type type);
  Reg result_register(InstId id);
  std::optional<i64> immediate(const Place& place, Type type) const;
  Reg in_register(const Place& place, Type type);
  Mem in_memory(const Place& place, Type type);
  void load(Reg to, const Place& from, Type type);
  void store(const Mem& to, const Place& from, Type type);
  void move(const Move& move);
  void move_all(Moves& moves);
  void apply(Mnemonic mnemonic, Size size, Reg to, const Place& from, Type type);
  void apply(Mnemonic mnemonic, const Mem& to, const Place& from, Type type);
  void define(InstId id, const Place& from);
  void store_definition(InstId id);
  void fill_caches();
  // The type to move a value as, which keeps whatever is known of its register's upper bits.
  Type whole_type(InstId id) const;

  // integers.cpp
  void emit_two_address(InstId id, Mnemonic mnemonic, Size size, Place a, Place b, bool commutes,
                        std::optional<u8> immediate = {});
  void emit_arithmetic(InstId id, const Inst& inst, const Node& node);
  bool emit_as_three_address(InstId id, const Inst& inst, const Place& a, const Place& b);
  void emit_shift(InstId id, const Inst& inst, const Node& node);
  void emit_wide_arithmetic(InstId id, const Inst& inst, const Node& node);
  void emit_unary(InstId id, const Inst& inst, const Node& node);
  void emit_extension(InstId id, Mnemonic mnemonic, Type to, Type from, Place source);
  FloatCondition emit_test(const Node& node);
  void emit_truth(InstId id, FloatCondition condition);
  void emit_select(InstId id, const Inst& inst, const Node& node);
  void emit_store(const Node& node);
  void emit_atomic(InstId id, const Inst& inst, const Node& node);

  // floats.cpp
  void push_x87(const Place& place, Type type);
  void define_from_x87(InstId id);
  void emit_float_operation(InstId id, const Inst& inst, const Node& node);
  FloatCondition emit_float_test(const Node& node);
  void emit_float_conversion(InstId id, const Inst& inst, const Node& node);
  void emit_lane_operation(InstId id, const Inst& inst, const Node& node);

  // calls.cpp
  void receive_parameters();
  void add_results(Moves& moves, InstId id, InstId second, std::span<const ir::AbiValue> results);
  void add_landing(Moves& moves, BlockId pad);
  void pass_arguments(const Inst& inst, std::span<const ir::AbiValue> operands, bool are_results, Moves& moves);
  void pass_on_stack(const ir::AbiValue& operand, Value value);
  void save_across_call();
  void restore_after_call();
  void emit_call(InstId id, const Inst& inst, const Node& node);
  void emit_return(const Inst& inst);
  void emit_asm(InstId id, const Inst& inst);
  void emit_frame_operation(InstId id, const Inst& inst, const Node& node);

  Emitter& emitter_;
  CodeBuffer& code_;
  std::unique_ptr<FunctionCompiler> baseline_;
  ir::Function* function_ = nullptr;
  Frame frame_;
  ir::Cfg cfg_;
  ir::Dominators dominators_;
  ir::Loops loops_;
  Selection selection_;
  Liveness liveness_;
  Allocator allocator_;

  RegSet frame_regs_ = 0;
  RegSet spare_regs_ = 0;  // those that may be temporaries, where they are free
  FlatVector<i32> home_offsets_;
  i32 x87_bytes_ = 0;  // 16 bytes of frame for conversions
  bool uses_x87_ = false;
  BlockId frame_block_;     // where the prologue is
  bool has_frame_ = false;  // at this point of the code
  Label epilogue_;

  FlatVector<Cached> cached_;  // by value
  FlatVector<Stub> stubs_;
  FlatVector<Move> stub_moves_;
  BlockId block_;
  BlockId next_block_;
  Position position_ = 0;
  RegSet temporaries_ = 0;  // taken by the current instruction
  bool lacks_temporary_ = false;
  bool keeps_flags_ = false;
  bool has_left_ = false;  // a tail call has ended the block
  InstId sets_zero_flag_;  // the instruction just emitted, if the flag tells whether its value is zero
  InstId had_zero_flag_;   // the same, of the one before
};

}  // namespace quern::codegen::x86_64::optimizing
