// The diagnostics of the front end, as constants named Diag::Id.
#pragma once

#include "diag/diagnostics.h"

namespace quern::Diag {
#define DIAG QUERN_DEFINE_DIAG
#include "diag/front.def"
#undef DIAG
}  // namespace quern::Diag
