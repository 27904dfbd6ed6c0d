// What the baseline emitter learns about a function in one backward walk before it emits anything: which blocks are
// reached, how often each value is used and whether in another block, and which slots behave like variables.
#pragma once

#include "codegen/frame.h"

namespace quern::codegen::baseline {

// Where a value is. A value that is used outside its block is stored to its home as soon as it is made.
enum class Place : u8 {
  Nowhere,
  Temporary,  // a temporary register, which the value owns
  Borrowed,   // the register of a variable that is not assigned while the value is needed
  Home,       // at `home`: a variable likewise, a parameter, or the home of a value that crosses blocks
  Spilled,    // at `home`, which is given back after the last use
  Pending,    // not computed: the next instruction takes it as a memory operand, an address or flags
};

struct ValueState {
  enum Flag : u8 {
    kUsedInBlock = 1 << 0,
    kCrossesBlocks = 1 << 1,
    kFeedsPhi = 1 << 2,
    kSlotIsUnchanged = 1 << 3,  // a load whose slot is not stored to before the value's last use
  };

  u32 uses;  // that remain
  i32 home;  // a frame offset. During the survey, the position of the last use.
  Place place;
  Register reg;  // while the value is nowhere, the register in which it would be most useful
  u8 flags;
};

struct SlotState {
  u32 weight;      // its accesses, with more for those in loops
  i32 next_store;  // a position
  ir::Type type;   // of all its accesses, if it is a scalar
  bool is_used;
  bool escapes;  // its address is used for something other than loads and stores
  bool is_not_scalar;
  Register reg;  // a callee-saved register that takes its place, or none
};

// At the end of a block, `value` is stored where `phi` will look for it.
struct PhiMove {
  u32 phi;  // an index into Survey::phis
  ir::Value value;
  u32 next;  // the block's next move, plus one
};

struct BlockState {
  u32 first_move;  // plus one
  u32 first_phi;   // an index into Survey::phis
  bool is_reached;
  bool is_walked;
  bool is_loop_head;
};

class Survey {
 public:
  // Also sends edges past blocks that only jump.
  void run(const Emitter& emitter);

  FlatVector<ir::BlockId> order;  // the blocks that are reached, in layout order
  FlatVector<BlockState> blocks;
  FlatVector<ValueState> values;
  FlatVector<SlotState> slots;
  FlatVector<ir::InstId> crossing;  // the values with kCrossesBlocks
  FlatVector<ir::InstId> phis;      // each block's are together, last first
  FlatVector<PhiMove> moves;
  FlatVector<ir::InstId> asms;
  FrameNeeds needs;
  RegSet variable_regs = 0;
  u32 spill_estimate = 0;  // bytes; it ignores a shortage of registers

 private:
  ir::BlockId skip_empty_blocks(ir::BlockId target) const;
  // Its successors are then all the labels, which are too many to visit for each such block.
  bool jumps_indirectly(ir::BlockId block) const {
    return has_labels_ && function_->terminator(block).op == ir::Op::IndirectJump;
  }
  void find_reached_blocks();
  void walk_block(ir::BlockId block, u32 weight);
  void mark_crossing(ir::InstId id);
  void note_phi(ir::InstId id);
  void note_call(const ir::Inst& inst);
  void choose_variable_registers();

  const Emitter* emitter_ = nullptr;
  ir::Function* function_ = nullptr;
  bool has_labels_ = false;
  i32 position_ = 0;  // counts up while the walk goes backwards
};

}  // namespace quern::codegen::baseline
