// A program loaded into this process, but for the code of its modules' functions.
//
// The linker makes the image, so symbols resolve as they do in the built program. It holds the native objects and
// archive members, the variables of the modules, and for each function of a module a stub that is that function's
// address for good. Whoever executes the modules says where each stub leads.
#pragma once

#include "ir/module_store.h"
#include "pipeline/program.h"

namespace quern::run {

// A global of one module.
struct GlobalRef {
  u32 unit;  // in Program::units
  ir::GlobalId id;
};

// Supplies the functions of the modules.
class Executor {
 public:
  // Native code that behaves as the function. Asked when its stub is first called, perhaps by several threads at once.
  virtual void* entry_of(GlobalRef function) = 0;

 protected:
  ~Executor() = default;
};

struct ImageOptions {
  // Unused bytes before and after each variable of a module, except those that ask for a section.
  u32 variable_padding = 0;
};

class Image {
 public:
  // Links and loads the program, and runs none of its code. Returns null after printing errors, such as the linker's
  // explanation of an undefined symbol. The image, `program` and `executor` stay until the process ends.
  static Image* load(pipeline::Program& program, const ImageOptions& options, Executor& executor);

  // The address that the program sees for a function or a variable that the module defines or refers to. That of an
  // undefined weak symbol is null; that of a thread-local variable is the calling thread's.
  void* address(GlobalRef global) const;
  // The function of a module that this is the address of, if it is one.
  std::optional<GlobalRef> function_at(const void* address) const;

  // Runs the constructors and main, and exits with its status. The arguments begin with the program's name.
  [[noreturn]] void run(std::span<const std::string_view> arguments);
};

}  // namespace quern::run
