// Reading the system's clocks.
#pragma once

#include <ctime>

#include "base/common.h"

namespace quern {

inline u64 nanoseconds_now(clockid_t clock = CLOCK_MONOTONIC) {
  timespec time{};
  clock_gettime(clock, &time);
  return time.tv_sec * u64{1'000'000'000} + time.tv_nsec;
}

}  // namespace quern
