// What is done with slots and variables, judged before any optimization. Optimized and baseline code work on the same
// objects, so what one version of a function would allow is not enough.
#pragma once

#include "run/module_index.h"

namespace quern::run::jit {

struct ObjectUse {
  bool is_written = false;
  bool escapes = false;  // it may be reached through some other pointer
};

// By slot.
FlatVector<ObjectUse> find_slot_uses(const ir::Module& module, const ir::Function& function);
// By global. `addresses` are the image's.
FlatVector<ObjectUse> find_variable_uses(const ModuleIndex& index, std::span<const u64> addresses);

}  // namespace quern::run::jit
