// Runs a program from its sources, in this process.
#pragma once

#include "pipeline/options.h"

namespace quern::run {

struct RunOptions {
  bool interpret = false;
  u32 hot_threshold = 4000;  // the calls of a function, or rounds of a loop, after which it is optimized
  bool waits_for_optimizer = false;
  bool logs = false;
  std::vector<std::string_view> arguments;  // the program's own, from its name on; each is followed by a NUL
};

// Returns only if the program could not be started, after printing why. It adjusts `build` to the way of running.
void run_program(pipeline::BuildOptions& build, const RunOptions& options);

}  // namespace quern::run
