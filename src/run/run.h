// Runs a program from its sources, in this process.
#pragma once

#include "pipeline/options.h"

namespace quern::run {

struct RunOptions {
  bool interpret = false;
  std::vector<std::string_view> arguments;  // the program's own, from its name on; each is followed by a NUL
};

// Returns only if the program could not be started, after printing why. It adjusts `build` to the way of running.
void run_program(pipeline::BuildOptions& build, const RunOptions& options);

}  // namespace quern::run
