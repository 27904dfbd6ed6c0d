#include "run/run.h"

#include <cstdio>

#include "pipeline/program.h"

namespace quern::run {

void run_program(pipeline::BuildOptions& build, const RunOptions& /*options*/) {
  if (pipeline::compile_to_modules(build)) std::fputs("quern: error: running is not implemented\n", stderr);
}

}  // namespace quern::run
