// The passes. Each takes a settled body, and may leave copies and changed edges for the next settle().
#pragma once

#include "opt/body.h"

namespace quern::opt {

#define QUERN_PASS(name, function, text, level) void function(Body& body);
#include "opt/passes.def"

}  // namespace quern::opt
