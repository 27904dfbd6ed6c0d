// The ways in which compiling one function can end early. Both are thrown.
#pragma once

#include "base/common.h"

namespace quern::codegen {

// The function cannot be compiled, for a reason that the user is told.
struct CompileError {
  u32 source;  // a raw location, or 0
  std::string message;
};

// The function spells out the names of symbols, so it must wait until no declaration can change them.
struct NeedsFinalNames {};

}  // namespace quern::codegen
