// The diagnostics of C++ declarations and syntax, as constants named Diag::Id.
#pragma once

#include "diag/front_diags.h"

namespace quern::Diag {
#define DIAG QUERN_DEFINE_DIAG
#include "diag/cxx.def"
#undef DIAG
}  // namespace quern::Diag
