// Makes baseline code count its calls and the rounds of its loops, and leave a loop for optimized code once there is
// some.
#pragma once

#include "ir/module.h"
#include "run/jit/channel.h"

namespace quern::run::jit {

// `heads` are those of the function's LoopForm, and have the sites from `first_loop_site` on.
void add_counters(ir::Module& module, ir::Function& function, Channel& channel, u32 entry_site,
                  std::span<const ir::BlockId> heads, u32 first_loop_site);

// That of the code at Site::loop_entry. It is given an array with the address of each slot, and finishes the call.
ir::SignatureId loop_entry_signature(ir::Module& module, const ir::Function& function);

}  // namespace quern::run::jit
