// The process that compiles and links the program, and then serves it until it has ended.
#pragma once

#include "run/jit/channel.h"
#include "run/run.h"

namespace quern::run::jit {

// What the two processes have in common.
struct Connection {
  int image_file;
  int shared_file;
  int socket;  // carries a Verdict one way, and then a Placement the other
  Channel* channel;
};

enum class Verdict : u8 { Failed, Complete, NeedsCompiler };

[[noreturn]] void run_compiler(const pipeline::BuildOptions& build, const RunOptions& options,
                               const Connection& connection);

}  // namespace quern::run::jit
