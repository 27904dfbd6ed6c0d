// Stacks for deep recursion. Every thread that reads the user's input has the same room, whatever `ulimit -s` says, so
// the same nesting is accepted everywhere. The kernel backs a stack only as far as it is used.
#pragma once

#include <pthread.h>

#include "base/limits.h"

namespace quern {

// What lies beyond limits::kNestingBytes is for walks with small frames over what has already been accepted.
inline constexpr u64 kStackBytes = limits::kNestingBytes + 48 * limits::kMiB;

// The address at which this thread's nesting ends. Zero outside with_deep_stack() and start_thread().
inline thread_local constinit std::uintptr_t nesting_floor = 0;

// Every recursion over the user's nesting asks this, or calls check_nesting().
inline bool is_nested_too_deeply() {
  return reinterpret_cast<std::uintptr_t>(__builtin_frame_address(0)) < nesting_floor;
}

// For stages that have no diagnostics at hand. The pipeline reports it.
struct NestedTooDeeply {};
[[noreturn, gnu::cold]] void throw_nested_too_deeply();

inline void check_nesting() {
  if (is_nested_too_deeply()) [[unlikely]] {
    throw_nested_too_deeply();
  }
}

// Like pthread_create().
int start_thread(pthread_t& thread, void (*run)(void*), void* argument);

// How many threads may be started without taking the address space that `ulimit -v` leaves for data.
u64 affordable_thread_count();

void call_with_deep_stack(void (*run)(void*), void* argument);

// Calls `body` on the main thread if its stack can be enlarged, and otherwise on a new one. Calls may nest.
template <class Body>
void with_deep_stack(Body body) {
  call_with_deep_stack([](void* erased) { (*static_cast<Body*>(erased))(); }, &body);
}

}  // namespace quern
