// A function in the form that lets other code take over at the head of a loop: no value lives from one block into
// another, so at the start of a block its whole state is in its slots.
#pragma once

#include "ir/function.h"

namespace quern::run::jit {

struct LoopForm {
  ir::Function function;
  FlatVector<ir::BlockId> heads;  // every cycle passes through one, unless it is part of unwinding
  FlatVector<bool> is_held;       // by slot: another may hold its address even outside its lifetime
};

// Null if the function has no loop.
std::unique_ptr<LoopForm> make_loop_form(const ir::Function& function);

}  // namespace quern::run::jit
