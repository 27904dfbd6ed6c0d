// Wall time by stage, on the thread that runs a job. Work on other threads shows only as far as that one waits for it.
#include "pipeline/stage_clock.h"

#include "base/clock.h"
#include "base/format.h"

namespace quern::pipeline {
namespace {

constexpr std::string_view kStageNames[] = {"other",         "preprocess", "parse, check and lower", "optimize",
                                            "generate code", "assemble",   "write the output",       "link"};
static_assert(std::size(kStageNames) == static_cast<u8>(Stage::Count));

class WatchedSink final : public ir::Sink {
 public:
  WatchedSink(StageClock& clock, Stage stage, ir::Sink& next) : clock_(clock), stage_(stage), next_(next) {}

  ir::Function& begin_function() override {
    const StageClock::Scope scope(clock_, stage_);
    return next_.begin_function();
  }
  void end_function(ir::Function& function) override {
    const StageClock::Scope scope(clock_, stage_);
    next_.end_function(function);
  }
  void define_variable(ir::GlobalId id, const ir::Data& data) override {
    const StageClock::Scope scope(clock_, stage_);
    next_.define_variable(id, data);
  }
  void add_assembly(std::string_view text, u32 source) override {
    const StageClock::Scope scope(clock_, stage_);
    next_.add_assembly(text, source);
  }
  void finish() override {
    const StageClock::Scope scope(clock_, stage_);
    next_.finish();
  }

 private:
  StageClock& clock_;
  Stage stage_;
  ir::Sink& next_;
};

}  // namespace

StageClock::StageClock(bool is_on) : last_switch_(is_on ? nanoseconds_now() : 0), is_on_(is_on) {}

Stage StageClock::switch_to(Stage stage) {
  if (is_on_) {
    const u64 previous = std::exchange(last_switch_, nanoseconds_now());
    spent(current_) += last_switch_ - previous;
  }
  return std::exchange(current_, stage);
}

ir::Sink& StageClock::watch(Stage stage, ir::Sink& sink) {
  return is_on_ ? *watchers_.emplace_back(std::make_unique<WatchedSink>(*this, stage, sink)) : sink;
}

void StageClock::transfer(Stage from, Stage to, u64 nanoseconds) {
  spent(from) -= nanoseconds;
  spent(to) += nanoseconds;
}

std::string StageClock::report(std::string_view subject) {
  if (!is_on_) return "";
  switch_to(current_);
  u64 total = 0;
  for (const u64 part : nanoseconds_) total += part;
  std::string text = format("Wall time for {}:\n", subject);
  const auto add_row = [&](std::string_view name, u64 part) {
    const u64 microseconds = part / 1000;
    append_format(text, "  {:24}{:6}.{:03} ms {:4}%\n", name, microseconds / 1000, microseconds % 1000,
                  (100 * part + total / 2) / std::max<u64>(total, 1));
  };
  for (std::size_t stage = 1; stage < nanoseconds_.size(); ++stage) {
    if (nanoseconds_[stage]) add_row(kStageNames[stage], nanoseconds_[stage]);
  }
  add_row(kStageNames[0], spent(Stage::Other));
  add_row("total", total);
  return text;
}

}  // namespace quern::pipeline
