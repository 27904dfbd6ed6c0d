// The entry to the middle end: a sink that stands between lowering and code generation. It keeps the module until
// finish(), and then hands on the optimized definitions that are still needed.
#pragma once

#include "ir/module.h"

namespace quern {
class ThreadPool;
}

namespace quern::opt {

class Observer;

// At None, only always_inline functions and their callers are held back; everything else goes straight through.
enum class Level : u8 { None, Debug, O1, Size, O2, O3 };

struct Options {
  Level level = Level::None;
  bool inline_functions = true;  // -fno-inline leaves only always_inline
  bool tail_calls = true;        // -fno-optimize-sibling-calls
  bool builtins = true;          // -fno-builtin and -ffreestanding: loops do not become calls of memset or memcpy
  bool vector_registers = true;  // -mgeneral-regs-only, -mno-sse
  bool rounding_math = false;    // -frounding-math: inexact floating-point results are not computed ahead
  bool keep_unused = false;      // -fkeep-static-functions, -fkeep-inline-functions, -fno-toplevel-reorder
  // At -O0, those into and out of an inlined body. Off, locations change no code; a debugger may then miss a `return`.
  bool keeps_located_jumps = true;

  // For work on the optimizer. Lists are separated by commas, and reports go to the standard error.
  std::string_view passes;    // --opt-passes=LIST runs just these on each function, whatever the level
  std::string_view disabled;  // --opt-disable=LIST
  std::string_view dump;      // --opt-dump=LIST prints the IR after each of these, or after "all"
  std::string_view function;  // --opt-function=LIST limits the dumps to these symbols
  i64 bisect = -1;            // --opt-bisect=N runs only the first N optional passes, and names the last of them
  bool verify = false;        // --opt-verify checks the IR after each pass
  bool time = false;          // --opt-time prints the time spent in each pass

  Observer* observer = nullptr;
};

// The first name in the options' lists that is not a pass, if there is one.
std::optional<std::string_view> find_unknown_pass(const Options& options);

// The arguments must outlive the optimizer, and the optimizer must outlive the use of `next`'s output.
std::unique_ptr<ir::Sink> make_optimizer(ir::Module& module, const Options& options, ThreadPool& threads,
                                         ir::Sink& next);

}  // namespace quern::opt
