// Runs a program's IR without making machine code of it, and stops at its first fault. See docs/interpreter.md.
#pragma once

#include "run/run.h"

namespace quern::run::interpreter {

// Returns only if the program could not be started, after printing why.
void run(pipeline::BuildOptions& build, const RunOptions& options);

}  // namespace quern::run::interpreter
