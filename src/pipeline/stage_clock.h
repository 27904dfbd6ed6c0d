// The clock behind -ftime-report. Stages call each other as definitions stream through them, so the clock charges each
// moment to the innermost stage that is running.
#pragma once

#include "base/common.h"
#include "ir/module.h"

namespace quern::pipeline {

enum class Stage : u8 { Other, Preprocess, Front, Optimize, Generate, Assemble, Write, Link, Count };

class StageClock {
 public:
  // A clock that is off costs nothing.
  explicit StageClock(bool is_on);

  class [[nodiscard]] Scope {
   public:
    Scope(StageClock& clock, Stage stage) : clock_(clock), outer_(clock.switch_to(stage)) {}
    Scope(const Scope&) = delete;
    Scope& operator=(const Scope&) = delete;
    ~Scope() { clock_.switch_to(outer_); }

   private:
    StageClock& clock_;
    Stage outer_;
  };

  // `sink`, or if the clock is on, one in front of it that charges its calls to `stage`.
  ir::Sink& watch(Stage stage, ir::Sink& sink);
  // For time that a stage measured itself while another was being charged.
  void transfer(Stage from, Stage to, u64 nanoseconds);
  // A table of the stages that ran; empty if the clock is off.
  std::string report(std::string_view subject);

 private:
  // Returns the stage that was running.
  Stage switch_to(Stage stage);
  u64& spent(Stage stage) { return nanoseconds_[static_cast<u8>(stage)]; }

  std::array<u64, static_cast<u8>(Stage::Count)> nanoseconds_{};
  std::vector<std::unique_ptr<ir::Sink>> watchers_;
  u64 last_switch_ = 0;
  Stage current_ = Stage::Other;
  bool is_on_;
};

}  // namespace quern::pipeline
