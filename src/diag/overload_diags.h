// The diagnostics of overload resolution, initialization and casts in C++, as constants named Diag::Id.
#pragma once

#include "diag/diagnostics.h"

namespace quern::Diag {
#define DIAG QUERN_DEFINE_DIAG
#include "diag/overload.def"
#undef DIAG
}  // namespace quern::Diag
