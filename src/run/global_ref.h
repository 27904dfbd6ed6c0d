// Names a global of one of the program's modules.
#pragma once

#include "ir/value.h"

namespace quern::run {

struct GlobalRef {
  u32 unit;  // in Program::units
  ir::GlobalId id;
};

}  // namespace quern::run
