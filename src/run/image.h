// A program loaded into this process, but for the code of its modules' functions.
//
// The linker makes the image, so symbols resolve as they do in the built program. It holds the native objects and
// archive members, the variables of the modules, and for each function of a module a stub that is that function's
// address for good. Whoever executes the modules says where each stub leads.
#pragma once

#include "ir/module_store.h"
#include "pipeline/program.h"
#include "run/global_ref.h"

namespace quern::run {

class Image;

// Supplies the functions of the modules.
class Executor {
 public:
  // Comes before any entry_of, and within Image::load: an ifunc or a library's constructor may call a function there.
  virtual void attach(Image& /*image*/) {}
  // Native code that behaves as the function. Asked when its stub is first called, perhaps by several threads at once.
  virtual void* entry_of(GlobalRef function) = 0;

 protected:
  ~Executor() = default;
};

struct ImageOptions {
  // Unused bytes before and after each variable of a module, except those that ask for a section.
  u32 variable_padding = 0;
};

struct PaddedVariable {
  GlobalRef global;
  void* address;
};

class Image {
 public:
  // Links and loads the program, and runs none of its constructors. Returns null after printing errors, such as the
  // linker's explanation of an undefined symbol. The image, `program` and `executor` stay until the process ends.
  static Image* load(pipeline::Program& program, const ImageOptions& options, Executor& executor);

  // The address that the program sees for a function or a variable that the module defines or refers to. That of an
  // undefined weak symbol is null; that of a thread-local variable is the calling thread's. A label's is a number that
  // no other label of the program has. Safe on any thread.
  void* address(GlobalRef global) const;
  // The function of a module that this is the address of, if it is one.
  std::optional<GlobalRef> function_at(const void* address) const;

  // The definitions that the linker chose and that have ImageOptions::variable_padding on both sides.
  std::vector<PaddedVariable> padded_variables() const;

  // Runs the constructors and main, and exits with its status. The arguments begin with the program's name.
  [[noreturn]] void run(std::span<const std::string_view> arguments);

 private:
  class State;

  explicit Image(State& state) : state_(state) {}

  State& state_;
};

}  // namespace quern::run
