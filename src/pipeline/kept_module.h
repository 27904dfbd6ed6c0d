// A source as a whole module. What this points to stays until the process ends.
#pragma once

#include "codegen/options.h"

namespace quern {
class SourceManager;
}

namespace quern::ir {
class ModuleStore;
}

namespace quern::pipeline {

struct KeptModule {
  ir::ModuleStore* store = nullptr;  // the definitions, and their ir::Module
  const SourceManager* sources = nullptr;
  codegen::Options codegen;
};

}  // namespace quern::pipeline
