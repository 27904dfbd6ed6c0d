// The layout of a coroutine's frame, and the moving into it of what has to outlast a suspension.
#pragma once

#include "ir/builder.h"

namespace quern::lower {

class CoroutineFrame {
 public:
  // How far the making of a function has got.
  struct Mark {
    u32 insts = 0;
    u32 slots = 0;
  };

  explicit CoroutineFrame(u64 header_size) : size_(header_size) {}

  static Mark mark(const ir::Function& function) { return {function.insts.size(), function.slots.size()}; }
  u64 size() const { return size_; }
  // Returns the offset.
  u64 reserve(u64 size, u32 alignment);
  // What was made between the marks is of no use after a suspension.
  void keep_on_stack(Mark first, Mark last);

  // The entry block of the builder's function switches to each point of resumption, and `frame` is defined there. This
  // moves the other slots to the frame, and passes the other values from block to block through it. False if the
  // function allocates on the stack.
  bool take_lasting_values(ir::Builder& builder, ir::Value frame);

 private:
  struct Range {
    Mark first;
    Mark last;
  };

  void move_slots(ir::Builder& builder, ir::Value frame, std::span<const bool> stays);
  void move_values(ir::Builder& builder, ir::Value frame, std::span<const bool> stays);

  u64 size_;
  FlatVector<Range> transient_;  // disjoint
};

}  // namespace quern::lower
