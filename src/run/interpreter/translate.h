// From a function's IR to the interpreter's register code.
#pragma once

#include "run/interpreter/code.h"

namespace quern::run::interpreter {

// Translates the routine unless that has been done, and returns its first operation. Safe on any thread.
const Code* translate(Routine& routine);

// In the `a` of an AllocateSlot that is for a parameter passed in memory. Otherwise that is the slot's index.
inline constexpr u32 kNoSlot = ~u32{0};

}  // namespace quern::run::interpreter
