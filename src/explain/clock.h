// The processor time that the front end takes. It stands still while later stages are at work.
#pragma once

#include "base/clock.h"

namespace quern::explain {

class Clock {
 public:
  // In nanoseconds.
  u64 now() {
    const u64 time = nanoseconds_now(CLOCK_MONOTONIC);
    const u64 gap = time - std::exchange(last_time_, time);
    if (gap > kLongGap) leave_out_waiting(time, gap);
    return time - stopped_;
  }

  class [[nodiscard]] Stop {
   public:
    explicit Stop(Clock& clock) : clock_(clock), time_(clock.now()) {}
    Stop(const Stop&) = delete;
    ~Stop() {
      const u64 now = clock_.now();
      clock_.stopped_ += now - time_;
    }

   private:
    Clock& clock_;
    u64 time_;
  };

 private:
  static constexpr u64 kLongGap = 200'000;

  // On a busy machine the thread may not have been running. Its own clock tells, but costs a system call.
  void leave_out_waiting(u64 time, u64 gap) {
    const u64 idle = time - nanoseconds_now(CLOCK_THREAD_CPUTIME_ID);
    const i64 waited = static_cast<i64>(idle - std::exchange(idle_, idle));
    stopped_ += std::clamp<i64>(waited, 0, static_cast<i64>(gap));
  }

  u64 stopped_ = 0;
  u64 last_time_ = 0;
  u64 idle_ = 0;  // how far the thread's clock was behind when it was last read
};

}  // namespace quern::explain
