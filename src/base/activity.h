// What each thread is doing, for the report of an internal error. Keeping track costs a few stores.
#pragma once

#include "base/common.h"

namespace quern {

// While one lives, a report has the line "while STAGE SUBJECT". They nest.
class Activity {
 public:
  explicit Activity(const char* stage, std::string_view subject = {})
      : stage_(stage), subject_(subject), outer_(std::exchange(innermost_, this)) {}
  // `describe` gives the subject, and is called only for a report. It must outlive this object.
  template <class Describe>
  Activity(const char* stage, const Describe* describe) : Activity(stage) {
    context_ = describe;
    describe_ = [](const void* context) { return std::string((*static_cast<const Describe*>(context))()); };
  }
  Activity(const Activity&) = delete;
  Activity& operator=(const Activity&) = delete;
  ~Activity() { innermost_ = outer_; }

  // Prints the report, with this thread's activities from the innermost outward.
  static void report(std::string_view what);

 private:
  static inline thread_local const Activity* innermost_ = nullptr;

  const char* stage_;
  std::string_view subject_;
  const Activity* outer_;
  const void* context_ = nullptr;
  std::string (*describe_)(const void*) = nullptr;
};

// From now on a crash by a signal is reported too, before it ends the process as it would have.
void report_crashes();

}  // namespace quern
