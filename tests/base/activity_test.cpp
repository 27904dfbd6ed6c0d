// The report of an internal error, for the faults that no input can cause.
#include "base/activity.h"

#include <gtest/gtest.h>
#include <sys/resource.h>
#include <unistd.h>

#include "base/thread_pool.h"

namespace quern {
namespace {

// The caller never takes the task itself.
void run_on_worker(void (*fault)()) {
  const rlimit no_core{};
  setrlimit(RLIMIT_CORE, &no_core);
  report_crashes();
  const Activity compiling(Activity::kCompiling, "main.c");
  ThreadPool pool(2);
  TaskGroup group(pool);
  group.run([fault] {
    const Activity activity("optimizing", "f");
    fault();
  });
  for (;;) pause();
}

std::string report_of(const std::string& what) {
  return "internal error: " + what + ".*please report it.*while optimizing f.*while compiling main.c";
}

u64 recurse(u64 depth) {
  volatile char frame[2048];
  frame[0] = 1;
  return depth == 0 ? 0 : recurse(depth + 1) + frame[0];
}

void throw_past_noexcept(void (*thrower)()) noexcept { thrower(); }

TEST(InternalErrorDeathTest, FailedCheck) {
  EXPECT_DEATH(run_on_worker([] { QUERN_CHECK(getpid() == 0); }), report_of("getpid.*activity_test.cpp"));
}

TEST(InternalErrorDeathTest, StackOverflow) {
  EXPECT_DEATH(run_on_worker([] { recurse(1); }), report_of("Segmentation fault"));
}

TEST(InternalErrorDeathTest, StandardException) {
  EXPECT_DEATH(run_on_worker([] { static_cast<void>(std::optional<int>().value()); }),
               report_of("uncaught exception: bad optional access"));
}

TEST(InternalErrorDeathTest, OwnException) {
  EXPECT_DEATH(run_on_worker([] { throw_past_noexcept([] { throw FatalError{}; }); }),
               report_of("uncaught exception .*FatalError"));
}

TEST(InternalErrorDeathTest, LackOfMemoryIsPlain) {
  EXPECT_EXIT(run_on_worker([] { throw_past_noexcept([] { throw std::bad_alloc(); }); }), testing::ExitedWithCode(1),
              "^quern: fatal error: out of memory\n$");
}

}  // namespace
}  // namespace quern
