// What each thread is doing, for the report of an internal error. Keeping track costs a few stores.
#pragma once

#include "base/common.h"

namespace quern {

// While one lives, a report has the line "while STAGE SUBJECT". They nest.
class Activity {
 public:
  // The stage whose subject is an input file.
  static constexpr char kCompiling[] = "compiling";

  explicit Activity(const char* stage, std::string_view subject = {})
      : stage_(stage), subject_(subject), outer_(std::exchange(innermost_, this)) {}
  // `describe` gives the subject, and is called only for a report. It must outlive this object.
  template <std::invocable Describe>
  Activity(const char* stage, const Describe* describe) : Activity(stage) {
    context_ = describe;
    describe_ = [](const void* context) { return std::string((*static_cast<const Describe*>(context))()); };
  }
  Activity(const Activity&) = delete;
  Activity& operator=(const Activity&) = delete;
  ~Activity() { innermost_ = outer_; }

  // Prints the report, with this thread's activities from the innermost outward.
  static void report(std::string_view what);
  // The file that this thread is compiling, if any, for a thread that it hands work to.
  static std::string_view input();

 private:
  static inline thread_local const Activity* innermost_ = nullptr;

  const char* stage_;
  std::string_view subject_;
  const Activity* outer_;
  const void* context_ = nullptr;
  std::string (*describe_)(const void*) = nullptr;
};

// From now on a crash by a signal is reported too, before it ends the process as it would have. So is an exception
// that nothing catches, unless it is for lack of memory, which is a plain error.
void report_crashes();
// Gives the signals back, before a user's program starts in this process.
void stop_reporting_crashes();

// Lets the report run when a thread has used up its stack. Each thread but the first keeps one in its outermost frame.
class CrashStack {
 public:
  CrashStack();
  CrashStack(const CrashStack&) = delete;
  CrashStack& operator=(const CrashStack&) = delete;
  ~CrashStack();

 private:
  char bytes_[64 << 10];
};

// Says so, and ends the process with status 1.
[[noreturn]] void exit_for_lack_of_memory();

}  // namespace quern
