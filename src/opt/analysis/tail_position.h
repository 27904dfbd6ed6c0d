// Finds the calls after which a function has nothing left to do.
#pragma once

#include "opt/body.h"

namespace quern::opt {

// The calls whose results the function returns at once. There are none if a callee could reach the function's frame.
Table<InstId> find_tail_calls(Body& body);

// A call whose result the function only combines with other values, by one associative operation, and then returns.
struct AccumulatedCall {
  InstId call;
  Op op;
};
// Those that are of the function itself, on the same condition.
Table<AccumulatedCall> find_accumulated_calls(Body& body);

}  // namespace quern::opt
