// The compiled sources of a command, and the linker's command that makes one program of them and the other inputs.
#pragma once

#include "pipeline/job.h"

namespace quern::pipeline {

struct Program {
  // What became of one source: an object, or a module that is yet to be made into one.
  struct Unit {
    std::string name;  // stands for the object in `link_command`
    std::string object;
    std::vector<GlobalNote> globals;
    KeptModule kept;
  };

  const BuildOptions* options = nullptr;
  std::vector<Unit> units;
  std::vector<std::string> link_command;

  // It refers to the units.
  SourceAwareSink message_sink() const;
  // Completes `request` with the command and the units' objects.
  [[nodiscard]] bool link(link::Request request, link::MessageSink& sink) const;
};

// Compiles each C, C++ and IR input to a module, and assembles the rest. Returns nothing after printing errors.
// `options` must stay until the process ends.
std::optional<Program> compile_to_modules(const BuildOptions& options, KeptForm form = KeptForm::Optimized);

}  // namespace quern::pipeline
