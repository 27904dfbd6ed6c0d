// Runs a program as machine code that is made when it is needed.
#pragma once

#include "run/run.h"

namespace quern::run::jit {

// Returns only if the program could not be started, after printing why.
void run(const pipeline::BuildOptions& build, const RunOptions& options);

}  // namespace quern::run::jit
