// What lowering tells `quern explain`.
#pragma once

#include "diag/source_loc.h"

namespace quern::lower {

class Observer {
 public:
  // Nothing leads to the statement, so the function that is being lowered gets no code for it.
  virtual void left_out(SourceLoc statement) = 0;

 protected:
  ~Observer() = default;
};

}  // namespace quern::lower
