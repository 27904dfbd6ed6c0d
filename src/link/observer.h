// What the linker shows `quern explain`. An ordinary link has no observer.
#pragma once

#include "base/common.h"

namespace quern::link {

class Linker;

class Observer {
 public:
  // Every symbol has its definition or is known to have none, and no problem with one has been reported yet.
  virtual void resolved(const Linker& linker) = 0;
  // The link has succeeded, and its output is there.
  virtual void written(const Linker& linker) = 0;
  // A copy of each error and warning.
  virtual void reported(std::string_view text) = 0;

 protected:
  ~Observer() = default;
};

}  // namespace quern::link
