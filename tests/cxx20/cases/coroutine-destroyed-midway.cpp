// A coroutine that is destroyed at an await undoes what it had half made.
// OPTIONS: -std=c++20
#include <cassert>
#include <coroutine>
#include <cstdlib>

int alive, blocks;
struct Counted {
  Counted(int = 0) { ++alive; }
  Counted(const Counted&) = delete;
  ~Counted() { --alive; }
  static void* operator new(std::size_t size) { return ++blocks, std::malloc(size); }
  static void* operator new[](std::size_t size) { return ++blocks, std::malloc(size); }
  static void operator delete(void* block) { --blocks, std::free(block); }
  static void operator delete[](void* block) { --blocks, std::free(block); }
};
struct Three { Counted first, second, third; };
struct Number : std::suspend_always { int await_resume() { return 1; } };

struct Job {
  struct promise_type {
    Job get_return_object() { return {std::coroutine_handle<promise_type>::from_promise(*this)}; }
    std::suspend_always initial_suspend() { return {}; }
    std::suspend_always final_suspend() noexcept { return {}; }
    void return_void() {}
    void unhandled_exception() {}
  };
  std::coroutine_handle<> handle;
};

int use(const Counted&, int n) { return n; }
Job make() {
  Counted before;
  Three three{1, use(Counted(), co_await Number()), co_await Number()};
  Counted row[4] = {1, co_await Number(), 3, co_await Number()};
  Three nested[2] = {{1, 2, 3}, {1, co_await Number(), 3}};
  delete new Counted(co_await Number());
  delete[] new Counted[3]{1, co_await Number()};
#if __cpp_exceptions
  try {
    throw Counted(co_await Number());
  } catch (const Counted&) {
  }
#endif
}

int main() {
  for (int steps = 0, is_done = false; !is_done; ++steps) {
    const Job job = make();
    for (int step = 0; step < steps; ++step) job.handle.resume();
    is_done = job.handle.done();
    job.handle.destroy();
    assert(alive == 0 && blocks == 0);
  }
}
