// OPTIONS: -std=c++20
#include <cassert>
#include <coroutine>
#include <exception>
#include <memory>
#include <stdexcept>
#include <string>
#include <utility>
#include <vector>

int frames, guards;
struct Guard {
  Guard() { ++guards; }
  Guard(const Guard&) { ++guards; }
  ~Guard() { --guards; }
};
struct Counted {
  static void* operator new(std::size_t size) { return ++frames, ::operator new(size); }
  static void operator delete(void* frame, std::size_t size) { --frames, ::operator delete(frame, size); }
};

template <class T> struct Generator {
  struct promise_type : Counted {
    T value;
    Generator get_return_object() { return Generator(std::coroutine_handle<promise_type>::from_promise(*this)); }
    std::suspend_always initial_suspend() { return {}; }
    std::suspend_always final_suspend() noexcept { return {}; }
    std::suspend_always yield_value(T next) { return value = std::move(next), std::suspend_always(); }
    void return_void() {}
    void unhandled_exception() { throw; }
  };
  explicit Generator(std::coroutine_handle<promise_type> handle) : handle(handle) {}
  Generator(Generator&& other) : handle(std::exchange(other.handle, {})) {}
  ~Generator() { if (handle) handle.destroy(); }
  bool next() { return handle.resume(), !handle.done(); }
  T value() const { return handle.promise().value; }
  std::coroutine_handle<promise_type> handle;
};

template <class T> struct Task {
  struct promise_type : Counted {
    T value;
    std::exception_ptr error;
    std::coroutine_handle<> caller = std::noop_coroutine();
    // Not a Task, so it is converted later.
    auto get_return_object() { return std::coroutine_handle<promise_type>::from_promise(*this); }
    std::suspend_always initial_suspend() { return {}; }
    auto final_suspend() noexcept {
      struct Back : std::suspend_always {
        std::coroutine_handle<> await_suspend(std::coroutine_handle<promise_type> self) noexcept { return self.promise().caller; }
      };
      return Back();
    }
    void return_value(T result) { value = std::move(result); }
    void unhandled_exception() { error = std::current_exception(); }
  };
  Task(std::coroutine_handle<promise_type> handle) : handle(handle) {}
  Task(const Task&) = delete;
  ~Task() { handle.destroy(); }
  T result() {
    if (handle.promise().error) std::rethrow_exception(handle.promise().error);
    return std::move(handle.promise().value);
  }
  auto operator co_await() && {
    struct Awaiter : std::suspend_always {
      Task& task;
      auto await_suspend(std::coroutine_handle<> caller) { return task.handle.promise().caller = caller, task.handle; }
      T await_resume() { return task.result(); }
    };
    return Awaiter{{}, *this};
  }
  T run() { return handle.resume(), result(); }
  std::coroutine_handle<promise_type> handle;
};

Generator<long> fibonacci(Guard) {
  Guard local;
  for (long a = 0, b = 1;; a = std::exchange(b, a + b)) co_yield a;
}
struct Words {
  std::vector<std::string> all;
  Generator<std::string> each(std::string suffix) const {
    for (const std::string& word : all) co_yield word + suffix;
    throw std::runtime_error("end");
  }
};

Task<int> number(int n) {
  if (n < 0) throw std::invalid_argument("negative");
  co_return n;
}
Task<std::unique_ptr<int>> boxed(int n) {
  auto box = std::make_unique<int>(n * 100 + co_await number(2) * (n ? co_await number(3) : 0));
  co_return box;
}
Task<std::string> recover() {
  std::string log;
  try {
    Guard guard;
    log += std::to_string(*co_await boxed(1));
    co_await number(-1);
  } catch (const std::invalid_argument& error) {
    log += error.what();
  }
  co_return log;
}
// The stack must not grow with each transfer.
Task<long> long_chain() {
  long sum = 0;
  for (int i = 0; i < 300000; ++i) sum += co_await number(1);
  co_return sum;
}
Task<int> add_all(auto... numbers) { co_return (co_await number(numbers) + ...); }
struct Declines : std::suspend_always { bool await_suspend(std::coroutine_handle<>) { return false; } };

int main() {
  {
    Generator<long> numbers = fibonacci({});
    for (int i = 0; i < 11; ++i) numbers.next();
    assert(numbers.value() == 55 && guards == 2);
    Generator<long> unstarted = fibonacci({});

    const Words words{{"a", "b"}};
    Generator<std::string> each = words.each("!");
    std::string seen;
    try {
      while (each.next()) seen += each.value();
    } catch (const std::runtime_error&) {
      seen += '.';
    }
    assert(seen == "a!b!." && each.handle.done());
  }
  assert(recover().run() == "106negative" && long_chain().run() == 300000);
  assert(add_all(1, 2, 3).run() == 6);
  const int base = 5;
  auto lambda = [&](auto extra) -> Task<int> {
    alignas(64) int aligned = base;
    co_await Declines();
    co_return aligned + extra + reinterpret_cast<std::uintptr_t>(&aligned) % 64;
  };
  assert(lambda(2).run() == 7);
  assert(frames == 0 && guards == 0);
}
