// Checks the rules that ops.def and function.h state: structure, types and dominance.
#pragma once

#include "ir/module.h"

namespace quern::ir {

// Describes the first broken rule; empty if there is none.
std::string verify(const Module& module, const Function& function);

// For compiler faults: prints the function and the broken rule, and ends the process. `stage` made the function.
void verify_or_abort(const Module& module, const Function& function, std::string_view stage);

}  // namespace quern::ir
