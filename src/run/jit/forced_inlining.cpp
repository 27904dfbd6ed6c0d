// The optimizer does the work, at level 0 and in a module that holds just the functions concerned.
#include "run/jit/forced_inlining.h"

#include <tsl/robin_map.h>
#include <tsl/robin_set.h>

#include "base/thread_pool.h"
#include "opt/optimizer.h"
#include "run/bridge.h"

namespace quern::run::jit {
namespace {

using namespace ir;

class Outward final : public Bridge {
 public:
  using Bridge::Bridge;

  GlobalId translate(GlobalId id) override {
    if (id.index < kRuntimeFunctionCount) return id;
    const auto [known, is_new] = copies_.try_emplace(id.index, to_.global_count());
    if (is_new) {
      const Global& source = from_[id];
      to_.add_global({.kind = source.kind, .attributes = source.attributes & ~(kAttrIfunc | kAttrWeakRef)});
      origins.push_back(id);
    }
    return GlobalId(known->second);
  }

  FlatVector<GlobalId> origins;

 private:
  tsl::robin_map<u32, u32> copies_;
};

class Homeward final : public Bridge {
 public:
  Homeward(const Module& from, Module& to, std::span<const GlobalId> origins) : Bridge(from, to), origins_(origins) {}

 private:
  GlobalId translate(GlobalId id) override {
    return id.index < kRuntimeFunctionCount ? id : origins_[id.index - kRuntimeFunctionCount];
  }

  std::span<const GlobalId> origins_;
};

}  // namespace

SmallVector<const Function*> find_forced_parts(const ModuleIndex& index, const Function& function) {
  SmallVector<const Function*> parts{&function};
  if (!index.has_forced_calls) return parts;
  tsl::robin_set<u32> seen;
  for (u32 next = 0; next < parts.size(); ++next) {
    for_each_inst(*parts[next], [&](const Inst& inst) {
      const Function* callee = index.forced_callee(inst);
      if (callee && callee != &function && seen.insert(callee->global.index).second) parts.push_back(callee);
    });
  }
  return parts;
}

Function with_forced_inlining(const ModuleIndex& index, const Function& function) {
  const SmallVector<const Function*> parts = find_forced_parts(index, function);
  if (parts.size() == 1) return function;

  Module module(RelocationModel::Pie, index.module.arch);
  ModuleStore store(module);
  ThreadPool threads(1);
  const opt::Options options;
  const std::unique_ptr<Sink> optimizer = opt::make_optimizer(module, options, threads, store);
  Outward outward(index.module, module);
  for (const Function* part : parts) {
    const GlobalId global = outward.translate(part->global);
    if (part != &function) module[global].linkage = Linkage::InlineOnly;
    Function& copy = optimizer->begin_function() = *part;
    outward.carry(copy, global);
    optimizer->end_function(copy);
  }
  optimizer->finish();

  QUERN_CHECK(store.definitions().size() == 1);
  Function result = std::move(*store.definitions()[0].function);
  Homeward(module, index.module, outward.origins).carry(result, function.global);
  return result;
}

}  // namespace quern::run::jit
