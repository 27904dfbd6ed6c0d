// Optimizes the definitions of a whole module.
#pragma once

#include "ir/module_store.h"
#include "opt/facts.h"

namespace quern::opt {

// Hands the definitions that are needed to `next`, without finishing it. They refer to memory that `facts` owns.
// `pinned` tells, by global, which ones are referred to by code that is not in the store.
void optimize_module(ModuleStore& store, Facts& facts, const Options& options, std::span<const bool> pinned,
                     ThreadPool& threads, Sink& next);

}  // namespace quern::opt
