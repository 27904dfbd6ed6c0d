// The diagnostics of constant evaluation, literals and builtins, as constants named Diag::Id.
#pragma once

#include "diag/diagnostics.h"

namespace quern::Diag {
#define DIAG QUERN_DEFINE_DIAG
#include "diag/eval.def"
#undef DIAG
}  // namespace quern::Diag
