// On-stack replacement: a function that does the rest of a call which baseline code began, from the head of a loop.
#pragma once

#include "ir/module.h"
#include "run/jit/loop_form.h"

namespace quern::run::jit {

// Its signature is loop_entry_signature(), and its slots have the numbers of the original's.
struct Continuation {
  // A slot that cannot be copied, and stands for that of the baseline's frame.
  struct Borrowed {
    ir::SlotId slot;
    bool escapes;
  };

  ir::Function function;
  FlatVector<Borrowed> borrowed;
};

// Nothing, if the rest of the call depends on the frame that it began in.
std::optional<Continuation> make_continuation(ir::Module& module, const LoopForm& form, ir::BlockId head);

}  // namespace quern::run::jit
