#include "base/stack.h"

#include <sys/resource.h>

#include <exception>

#include "base/activity.h"
#include "base/sanitizer.h"

namespace quern {
namespace {

// AddressSanitizer cleans up after an exception only if it crosses at most 64 MiB of stack.
constexpr u64 kRoom = limits::kNestingBytes - (kIsSanitized ? 8 * limits::kMiB : 0);

struct Call {
  void (*run)(void*);
  void* argument;

  // The stack has kStackBytes below this frame.
  void make() const {
    const ScopedValue floor(nesting_floor, reinterpret_cast<std::uintptr_t>(__builtin_frame_address(0)) - kRoom);
    run(argument);
  }
};

// Linux leaves at least 128 MiB free below the main thread's stack, whatever the limit was at start-up.
bool enlarge_main_stack() {
  constexpr rlim_t kMostArgumentBytes = 8 * limits::kMiB;
  constexpr rlim_t kWanted = kStackBytes + kMostArgumentBytes;
  rlimit limit{};
  getrlimit(RLIMIT_STACK, &limit);
  if (limit.rlim_cur >= kWanted) return true;
  limit.rlim_cur = kWanted;
  return setrlimit(RLIMIT_STACK, &limit) == 0;
}

}  // namespace

void throw_nested_too_deeply() { throw NestedTooDeeply(); }

int start_thread(pthread_t& thread, void (*run)(void*), void* argument) {
  const auto entry = [](void* erased) -> void* {
    const Call call = *std::unique_ptr<Call>(static_cast<Call*>(erased));
    const CrashStack crash_stack;
    call.make();
    return nullptr;
  };
  Call* const call = new Call{run, argument};
  pthread_attr_t attributes;
  pthread_attr_init(&attributes);
  pthread_attr_setstacksize(&attributes, kStackBytes);
  const int error = pthread_create(&thread, &attributes, entry, call);
  pthread_attr_destroy(&attributes);
  if (error) delete call;
  return error;
}

u64 affordable_thread_count() {
  // What glibc reserves for each thread's heap.
  constexpr u64 kHeapBytes = 64 * limits::kMiB;
  constexpr u64 kShare = 5;
  rlimit limit{};
  getrlimit(RLIMIT_AS, &limit);
  return limit.rlim_cur / kShare / (kStackBytes + kHeapBytes);
}

void call_with_deep_stack(void (*run)(void*), void* argument) {
  if (nesting_floor) return run(argument);
  if (enlarge_main_stack()) return Call{run, argument}.make();
  struct Guarded {
    Call call;
    std::exception_ptr failure;
  } guarded{{run, argument}, nullptr};
  const auto run_guarded = [](void* erased) {
    auto& [call, failure] = *static_cast<Guarded*>(erased);
    try {
      call.run(call.argument);
    } catch (...) {
      failure = std::current_exception();
    }
  };
  pthread_t thread;
  if (start_thread(thread, run_guarded, &guarded) != 0) throw std::bad_alloc();
  pthread_join(thread, nullptr);
  if (guarded.failure) std::rethrow_exception(guarded.failure);
}

}  // namespace quern
