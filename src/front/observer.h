// What the front end tells `quern explain` about its work on templates. The tree itself goes through a Sink.
#pragma once

#include "diag/source_loc.h"

namespace quern {

struct Decl;

class FrontObserver {
 public:
  // These nest. `what` is an instance that is being defined or given a member, or a template whose arguments are being
  // worked out. The same one may come many times.
  virtual void begin_instantiating(const Decl& what, SourceLoc point) = 0;
  virtual void end_instantiating() = 0;
  // What is being instantiated needs this one, which will be defined later.
  virtual void requested(const Decl& instance) = 0;

 protected:
  ~FrontObserver() = default;
};

}  // namespace quern
