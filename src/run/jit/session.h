// What the compiler's two threads know of the running program.
#pragma once

#include <atomic>
#include <deque>

#include "run/image_objects.h"
#include "run/jit/channel.h"
#include "run/jit/code_space.h"
#include "run/jit/loop_form.h"

namespace quern::run::jit {

// Of a function that has a stub.
struct FunctionState {
  std::atomic<u64> optimized_code = 0;
  bool has_assembly = false;
  bool keeps_first_code = false;
  // These two are set with the first code, under Session::mutex.
  std::unique_ptr<LoopForm> loops;
  u32 first_loop_site = 0;
};

struct Session {
  Session(const ImageLayout& image_layout, Channel& shared_channel, const opt::Options& optimizer_options,
          const DiagnosticOptions& diagnostic_options, bool logs)
      : layout(image_layout),
        channel(shared_channel),
        optimizer(optimizer_options),
        diagnostics(diagnostic_options),
        is_logged(logs) {}

  const ModuleIndex& module_of(u32 function) const { return *layout.modules[layout.functions[function].unit]; }
  const ir::Function& body_of(u32 function) const { return *module_of(function)[layout.functions[function].id].body; }
  std::string name_of(u32 function) const;
  // The number of the stub that a function's name leads to, which may be another module's.
  std::optional<u32> function_of(const ModuleIndex& index, ir::GlobalId id) const;
  void log(std::string_view event, u32 function) const;

  const ImageLayout& layout;
  Channel& channel;
  const opt::Options& optimizer;
  const DiagnosticOptions& diagnostics;
  const bool is_logged;
  std::deque<FunctionState> functions;

  // Set once the program is loaded.
  Placement placement;
  void** slots = nullptr;
  std::optional<CodeSpace> code;

  Mutex mutex;
  FlatVector<u32> loop_owners;  // the function of each site after those of the functions' entries
};

}  // namespace quern::run::jit
