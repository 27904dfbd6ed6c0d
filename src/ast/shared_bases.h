// For walks through a class's bases. The paths to a virtual base can double with each level, so a walk enters it once.
#pragma once

#include "ast/decl.h"
#include "base/pointer_set.h"

namespace quern {

class SharedBases {
 public:
  // False for a virtual base that has been asked about before.
  bool is_new(const Base& base) { return !base.is_virtual || entered_.add(base.type.type()); }

 private:
  PointerSet entered_;
};

}  // namespace quern
