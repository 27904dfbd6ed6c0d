// Estimates of code size, in machine instructions, and what may be duplicated or run ahead of its place.
#pragma once

#include "opt/body.h"

namespace quern::opt {

u32 size_of_inst(const Function& function, const Inst& inst);
u32 size_of_block(const Function& function, BlockId block);
u32 size_of_function(const Function& function);

bool can_duplicate(const Body& body, BlockId block);
// Whether running the instruction where it would not have run is harmless. Never true of a load.
bool can_speculate(const Body& body, const Inst& inst);
inline bool is_float_arithmetic(Op op) { return op >= Op::FAdd && op <= Op::FSqrt && op != Op::FNeg && op != Op::FAbs; }
// With -frounding-math: whether its value may depend on the rounding mode, so that it must stay where it is.
inline bool follows_rounding_mode(const Body& body, const Inst& inst) {
  if (!body.options.rounding_math) return false;
  if (is_float_arithmetic(inst.op)) return true;
  return inst.op == Op::FConvert || inst.op == Op::SIToF || inst.op == Op::UIToF || inst.op == Op::Call;
}
// Whether the instruction must stay even if its value is unused.
bool has_side_effects(const Body& body, const Inst& inst);
// Whether what follows the instruction in its block might never run.
bool may_leave(const Body& body, const Inst& inst);

// By block index: blocks that hardly ever run, as hints, cold or noreturn calls and unwinding tell.
Table<bool> find_cold_blocks(Body& body);

}  // namespace quern::opt
