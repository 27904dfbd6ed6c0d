// The diagnostics of likely bugs in valid code, as constants named Diag::Id.
#pragma once

#include "diag/diagnostics.h"

namespace quern::Diag {
#define DIAG QUERN_DEFINE_DIAG
#include "diag/warn.def"
#undef DIAG
}  // namespace quern::Diag
