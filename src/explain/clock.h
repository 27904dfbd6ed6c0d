// The time that the front end takes. It stands still while later stages, and the recording itself, are at work.
#pragma once

#include <ctime>

#include "base/common.h"

namespace quern::explain {

class Clock {
 public:
  // In nanoseconds.
  u64 now() const { return read() - stopped_; }

  class [[nodiscard]] Stop {
   public:
    explicit Stop(Clock& clock) : clock_(clock), time_(clock.now()) {}
    Stop(const Stop&) = delete;
    ~Stop() { clock_.stopped_ = read() - time_; }

   private:
    Clock& clock_;
    u64 time_;
  };

 private:
  static u64 read() {
    timespec time{};
    clock_gettime(CLOCK_MONOTONIC, &time);
    return time.tv_sec * u64{1'000'000'000} + time.tv_nsec;
  }

  u64 stopped_ = 0;
};

}  // namespace quern::explain
