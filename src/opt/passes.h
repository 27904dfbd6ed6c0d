// The passes. Each takes a settled body, and may leave copies and changed edges for the next settle().
#pragma once

#include "opt/body.h"

namespace quern::opt {

#define QUERN_PASS(name, function, text, level) void function(Body& body);
#include "opt/passes.def"

// Appends a block to its only predecessor, if that just jumps to it. `only`, by block, limits those that are appended.
bool join_blocks(Body& body, std::span<const bool> only = {});
// Whether the function is to have copies of itself inlined, round after round.
bool unfolds_recursion(const Body& body);

}  // namespace quern::opt
