// Shrink-wrapping: the paths that return without a call or a slot run without the prologue.
#pragma once

#include "codegen/optimizing/selection.h"

namespace quern::codegen::optimizing {

// If there are such paths, rewrites the function so that the returned block dominates all that need the frame and comes
// after all others in the layout. Values that live into it get copies there, so that they can stay in the caller's
// registers until then. The analyses are out of date afterwards.
BlockId shrink_wrap(const Emitter& emitter, const ir::Cfg& cfg, const ir::Dominators& dominators,
                    const ir::Loops& loops);

}  // namespace quern::codegen::optimizing
