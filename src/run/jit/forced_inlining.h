// Baseline code too needs always_inline to be obeyed: such a function may have no code of its own.
#pragma once

#include "run/module_index.h"

namespace quern::run::jit {

// The function, with the calls inlined that must be. It belongs to the same module.
ir::Function with_forced_inlining(const ModuleIndex& index, const ir::Function& function);

// The function, and every one that forced inlining would make part of it.
SmallVector<const ir::Function*> find_forced_parts(const ModuleIndex& index, const ir::Function& function);

}  // namespace quern::run::jit
