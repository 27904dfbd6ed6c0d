// The IR instructions that have no operation of their own: those on wide values, atomics, and the management of frames.
#pragma once

#include "base/real.h"
#include "run/interpreter/activation.h"

namespace quern::run::interpreter {

// Returns where to go on, in the frame that is then the top one.
const Code* execute_rare(Activation& activation, Frame& frame, const Code* pc);

const Code* search(const JumpTable& table, i64 value);

// It raises no floating-point exception for a quiet NaN.
template <class T>
[[gnu::always_inline]] inline RealOrder order_of(T a, T b) {
  if (__builtin_isunordered(a, b)) return RealOrder::Unordered;
  return static_cast<RealOrder>(__builtin_isgreaterequal(a, b) + __builtin_isgreater(a, b));
}

}  // namespace quern::run::interpreter
