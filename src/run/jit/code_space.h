// The last step of a link, for an object whose other symbols are all in the running program already.
#pragma once

#include "base/thread_pool.h"
#include "object/object.h"

namespace quern::run::jit {

class ObjectSymbols {
 public:
  struct Target {
    u64 address;  // for a thread-local variable, its offset from the thread pointer
    u64 entry;    // where calls go
  };

  // What the program knows by this name. The object may define it too, and then only calls go to that definition.
  virtual std::optional<Target> find(std::string_view name) const = 0;
  virtual void define(std::string_view name, u64 address) = 0;

 protected:
  ~ObjectSymbols() = default;
};

// Why an object could not be made or loaded.
struct Refusal {
  std::string reason;
};

class CodeSpace {
 public:
  // The image's area, as this process may write it, and its address in the program.
  CodeSpace(u8* area, u64 address) : area_(area), address_(address) {}

  // Optional code leaves room for that which the program cannot do without. Throws Refusal. Safe on any thread.
  void load(const object::Object& object, ObjectSymbols& symbols, bool is_optional);

 private:
  u8* const area_;
  const u64 address_;
  Mutex mutex_;
  u64 used_ = 0;
};

}  // namespace quern::run::jit
