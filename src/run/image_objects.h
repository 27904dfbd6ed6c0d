// Makes the objects that stand for the program's modules in the link of an image.
#pragma once

#include "diag/diagnostics.h"
#include "opt/optimizer.h"
#include "run/global_ref.h"
#include "run/module_index.h"

namespace quern::run {

// What the objects have been given so far. In the end it tells where everything is in the image.
struct ImageLayout {
  std::vector<std::optional<ModuleIndex>> modules;  // by unit
  std::vector<GlobalRef> functions;                 // by the number of the stub
  u32 function_count = 0;                           // known from the start
  u32 address_count = 0;
  u32 accessor_count = 0;
  u32 first_library_place = 0;  // the addresses of kLibraryFunctions start here
};

// Has the chance to put a function's code into the image, behind its stub.
class EarlyCompiler {
 public:
  // Whether the program is sure to run the function once, straight through, and so needs no stub for it.
  virtual bool runs_once(const ModuleIndex& index, const ir::Function& function) const = 0;
  // Returns false to leave it to the first call. `body` belongs to the function's own module.
  virtual bool make_early_body(u32 function, ir::Function& body) = 0;

 protected:
  ~EarlyCompiler() = default;
};

// Each of these returns the bytes of an object, or nothing after reporting errors.

// The unit's variables, its assembly, a stub for each function, and a table of all the addresses that its code needs.
std::string make_outline(ImageLayout& layout, u32 unit, u32 variable_padding, EarlyCompiler* early_compiler,
                         Diagnostics& diagnostics);
// The whole unit, as `quern cc -c` compiles it at the options' level.
std::string compile_whole(const pipeline::KeptModule& kept, const opt::Options& options, ThreadPool& threads,
                          Diagnostics& diagnostics);
// What comes after all units: the addresses of main and of the functions that generated code may call.
std::string make_closing_object(ImageLayout& layout, Diagnostics& diagnostics);

}  // namespace quern::run
