// The declared types of names that are not plain variables, and what a consteval call leaves behind.
// OPTIONS: -std=c++20
#include <assert.h>

#include <coroutine>
#include <new>
#include <utility>

using std::is_same_v;

struct Point {
  int x;
};
template <Point kPoint>
constexpr bool kIsPlain = is_same_v<decltype(kPoint), Point> && is_same_v<decltype((kPoint)), const Point&>;
static_assert(kIsPlain<Point{}>);

decltype(auto) first_of_pair() {
  auto [first, second] = std::pair(1, 2);
  return first;
}
static_assert(is_same_v<decltype(first_of_pair()), int>);

constexpr int bounded(const int (&)[]) { return 1; }
constexpr int bounded(const int (&)[2]) { return 2; }
static_assert(bounded({1, 2}) == 2 && bounded({1}) == 1);

template <class T>
bool takes_two_bounds() {
  return requires(int n) { new T[n][n]; };
}

int destroyed;
struct Stamp {
  consteval Stamp() : is_early(std::is_constant_evaluated()) {}
  constexpr ~Stamp() {
    if (!std::is_constant_evaluated()) assert(++destroyed == 1);
  }
  bool is_early;
};

bool was_given_size;
template <bool kHasOwnDelete>
struct Deleter {};
template <>
struct Deleter<true> {
  static void operator delete(void* frame) { ::operator delete(frame); }
  static void operator delete(void* frame, std::size_t) { was_given_size = true, ::operator delete(frame); }
};
template <bool kHasOwnDelete>
struct Task {
  struct promise_type : Deleter<kHasOwnDelete> {
    Task get_return_object() { return {}; }
    std::suspend_never initial_suspend() { return {}; }
    std::suspend_never final_suspend() noexcept { return {}; }
    void return_void() {}
    void unhandled_exception() {}
    alignas(kHasOwnDelete ? 1 : 32) char byte;
  };
};
template <bool kHasOwnDelete>
Task<kHasOwnDelete> finish() {
  co_return;
}

int main() {
  int numbers[] = {1, 2};
  auto& [one, two] = numbers;
  decltype(auto) copy = one;
  [&] { decltype(auto) inner = copy; ++inner; }();
  assert(++copy == 2 && numbers[0] == 1);

  assert(!takes_two_bounds<int>());
  Stamp stamp;
  assert(stamp.is_early);

  finish<false>();
  finish<true>();
  assert(was_given_size);
}
