// The optimizing back end: it selects instructions, allocates registers, and then emits the blocks in layout order.
//
// Fixed registers, two-address forms and operands that are in the frame are all dealt with here, one instruction at a
// time, with the scratch register and whichever other happens to be free.
//
// A target derives from Compiler, and adds the code for the nodes that its Selection makes.
#pragma once

#include "codegen/optimizing/checker.h"

namespace quern::codegen::optimizing {

// Where an operand is.
struct Place {
  enum class Kind : u8 { Register, Memory, Constant };  // the address of a slot or a global is a constant too

  Place(Register in) : kind(Kind::Register), reg(in) {}
  template <MachineRegister T>
  Place(T in) : Place(Register(in)) {}
  Place(const Memory& at) : kind(Kind::Memory), memory(at) {}
  Place(Value value) : kind(Kind::Constant), constant(value) {}

  bool is_register() const { return kind == Kind::Register; }
  bool is_memory() const { return kind == Kind::Memory; }
  bool is_constant() const { return kind == Kind::Constant; }
  bool reads(Register other) const { return reg == other || memory.base == other || memory.index == other; }
  // For registers and the frame.
  bool operator==(const Place& other) const {
    return kind == other.kind && !is_constant() && reg == other.reg && memory.base == other.memory.base &&
           memory.displacement == other.memory.displacement;
  }

  Kind kind;
  Register reg = {};
  Memory memory = {};
  Value constant = {};
};

struct Move {
  Place to;
  Place from;
  Type type;
};
using Moves = SmallVector<Move, 8>;

class Compiler : public FunctionCompiler {
 public:
  void compile() final;

 protected:
  // The moves of an edge that cannot hold them itself.
  struct Stub {
    Label label;
    BlockId target;
    u32 first_move;
    u32 move_count;
    bool is_landing;
    BlockId source;
  };
  struct Cached {
    Register reg;
    Position from;
    Position until;

    bool covers(Position position) const { return position >= from && position < until; }
  };
  struct CachedConstant {
    Value value;
    Cached cached;
  };

  Compiler(Emitter& emitter, Selection& selection);

  // What a target supplies. The first hands the operations that are the same on all targets to emit_common.
  virtual void emit_inst(InstId id, const Inst& inst, const Node& node) = 0;
  // Does the test of a Branch, and returns the registers that jump_on_test will read besides the flags.
  virtual RegSet begin_branch(const Node& node) = 0;
  virtual void jump_on_test(bool when, Label target) = 0;
  // For results that are passed on a stack of registers. The second may be given no value.
  virtual void push_result(const Place& /*from*/) {}
  virtual void pop_result(InstId /*id*/) {}

  // compiler.cpp
  bool prepare();
  void analyze();
  void allocate(RegSet withheld);
  bool try_compile(RegSet withheld);
  void emit_block(BlockId block);
  void emit_common(InstId id, const Inst& inst, const Node& node);
  void enter_block(BlockId block);
  Moves edge_moves(BlockId target);
  Label edge_label(BlockId target, const Moves& moves, bool is_landing = false);
  void note_edge(BlockId target, Label label);
  void leave_for(BlockId target, Moves& moves);
  void emit_stubs();
  void emit_branch(const Node& node);
  void emit_switch(const Inst& inst, const Node& node);

  // debug_values.cpp
  // Within an instruction. A call has all three: the second comes once the registers that it would change are saved.
  enum class Moment : u8 { Before, Calling, Returned };
  void note_values(const Inst& inst, Moment moment) {
    if (!function_->bindings.empty()) [[unlikely]] {
      find_values(inst, moment);
    }
  }
  void find_frame_copies();
  void find_values(const Inst& inst, Moment moment);

  // operands.cpp
  Memory home(const Bundle& bundle) const { return frame_->at(home_offsets_[bundle.home]); }
  Place place_at(Value value, Position position) const;
  // The place to read a value from, now.
  Place place(Value value) {
    const Place found = place_at(value, position_);
    if (checker_ && !found.is_constant()) checker_->use(value, location_of(found), function_->type_of(value));
    return found;
  }
  Place result_place(InstId id) const { return place_at(id, liveness_.definition(id).position); }
  Place operand(const Node& node, u32 index) {
    return index == node.memory ? address(node.address) : place(node.operands[index]);
  }
  Memory address(const Address& address);
  Register temporary();
  Register temporary(Type type);
  Register result_register(InstId id);
  // Sign-extended from the type, if it is a number.
  std::optional<i64> number_in(const Place& place, Type type) const;
  Register in_register(const Place& place, Type type);
  void load(Register to, const Place& from, Type type);
  void store(const Memory& to, const Place& from, Type type);
  void move(const Move& move);
  void move_all(Moves& moves);
  void emit_load(InstId id, Type type, const Node& node);
  void define(InstId id, const Place& from);
  void store_definition(InstId id);
  void fill_caches();
  void start_cache(const Bundle& cache, Segment segment);
  // Fills the register of a bundle from its home, or with its constant.
  void reload(const Bundle& bundle) {
    load(bundle.reg, bundle.first ? Place(home(bundle)) : bundle.constant, whole_type(bundle.value()));
  }
  Location location_of(const Place& place) const;
  void note_move(const Place& to, const Place& from, Type type) {
    if (checker_) checker_->move(location_of(to), location_of(from), type);
  }
  void note_definition(InstId id, const Place& at) {
    if (checker_) checker_->define(id, location_of(at));
  }
  // The type to move a value as, which keeps whatever is known of its register's upper bits.
  Type whole_type(Value value) const;

  // calls.cpp
  void receive_parameters();
  void add_results(Moves& moves, InstId id, InstId next, std::span<const ir::AbiValue> results);
  void store_results(InstId id, InstId next);
  void add_landing(Moves& moves, BlockId pad);
  void pass_arguments(const Inst& inst, std::span<const ir::AbiValue> operands, std::span<const Register> integers,
                      Moves& moves);
  void pass_on_stack(const ir::AbiValue& operand, Value value);
  void save_across_call();
  void restore_after_call();
  void transfer(Transfer how, const Place& target);
  void emit_call(InstId id, const Inst& inst, const Node& node);
  void emit_return(const Inst& inst);
  void emit_asm(InstId id, const Inst& inst);
  void emit_frame_operation(InstId id, const Inst& inst, const Node& node);

  Emitter& emitter_;
  const Machine machine_;
  std::unique_ptr<FunctionCompiler> baseline_;
  ir::Function* function_ = nullptr;
  const std::unique_ptr<Frame> frame_;
  ir::Cfg cfg_;
  ir::Dominators dominators_;
  ir::Loops loops_;
  Selection& selection_;
  Liveness liveness_;
  Allocator allocator_;
  const std::unique_ptr<Checker> checker_;  // none unless the allocation is to be checked

  RegSet frame_regs_ = 0;
  RegSet spare_regs_ = 0;  // those that may be temporaries, where they are free
  FlatVector<i32> home_offsets_;
  i32 conversion_bytes_ = 0;  // 16 bytes of frame, in a function that has an F80
  bool has_f80_ = false;
  BlockId frame_block_;     // where the prologue is
  bool has_frame_ = false;  // at this point of the code
  Label epilogue_;

  FlatVector<Cached> cached_;                    // by value
  FlatVector<InstId> frame_copies_;              // by value, under -g: what takes its place behind a moved prologue
  Position places_hold_until_ = 0;               // of the values that the latest note asked for
  FlatVector<CachedConstant> cached_constants_;  // in the current block
  FlatVector<Stub> stubs_;
  FlatVector<Move> stub_moves_;
  BlockId block_;
  BlockId next_block_;
  Position position_ = 0;
  RegSet temporaries_ = 0;  // taken by the current instruction
  bool lacks_temporary_ = false;
  bool keeps_flags_ = false;
  bool has_left_ = false;  // a tail call has ended the block
};

}  // namespace quern::codegen::optimizing
