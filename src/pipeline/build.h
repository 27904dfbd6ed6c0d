// Carries out a build in this process.
#pragma once

#include "pipeline/options.h"

namespace quern::pipeline {

// Prints its own diagnostics, those of the sources in the order of the inputs, and returns whether all went well. The
// process is expected to end next: memory is left for the kernel to take back.
[[nodiscard]] bool run_build(const BuildOptions& options);

}  // namespace quern::pipeline
