// The diagnostics of `quern run`, as constants named Diag::Id.
#pragma once

#include "diag/diagnostics.h"

namespace quern::Diag {
#define DIAG QUERN_DEFINE_DIAG
#include "diag/run.def"
#undef DIAG
}  // namespace quern::Diag
