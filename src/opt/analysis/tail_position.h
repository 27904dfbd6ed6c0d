// Finds the calls after which a function has nothing left to do.
#pragma once

#include "opt/body.h"

namespace quern::opt {

// The calls whose results the function returns at once. There are none if a callee could reach the function's frame.
Table<InstId> find_tail_calls(Body& body);

}  // namespace quern::opt
