// The diagnostics of C++ templates, as constants named Diag::Id.
#pragma once

#include "diag/diagnostics.h"

namespace quern::Diag {
#define DIAG QUERN_DEFINE_DIAG
#include "diag/templates.def"
#undef DIAG
}  // namespace quern::Diag
