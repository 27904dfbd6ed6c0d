// The diagnostics of C++ expressions, variables and statements, as constants named Diag::Id.
#pragma once

#include "diag/front_diags.h"

namespace quern::Diag {
#define DIAG QUERN_DEFINE_DIAG
#include "diag/expressions.def"
#undef DIAG
}  // namespace quern::Diag
