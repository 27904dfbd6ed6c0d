// For walks through a class's bases. The paths to a virtual base can double with each level, so a walk enters it once.
#pragma once

#include "ast/decl.h"
#include "base/small_vector.h"

namespace quern {

class SharedBases {
 public:
  // False for a virtual base that has been asked about before.
  bool is_new(const Base& base) {
    if (!base.is_virtual) return true;
    if (contains(entered_, base.type.type())) return false;
    entered_.push_back(base.type.type());
    return true;
  }

 private:
  SmallVector<const Type*> entered_;
};

}  // namespace quern
