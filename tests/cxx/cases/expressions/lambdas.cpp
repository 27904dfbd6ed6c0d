// Captures of every kind, nested and generic lambdas, and conversions to function pointers.
#include "../../../lower/cases/check.h"

template <class A, class B> constexpr bool same = false;
template <class A> constexpr bool same<A, A> = true;

struct Counter {
  int count = 1;
  int twice = [this] { return 2 * count; }();
  int get() const { return count; }
  static int fixed() { return 9; }
  auto by_pointer() { return [=] { return [&] { return ++count + get(); }(); }; }
  auto by_copy() { return [*this]() mutable { return ++count; }; }
  auto generic() { return [=](auto n) { return n + get() + fixed(); }; }
};

template <class... T> int sum(T... values) {
  return [values...] { return (values + ...); }() + [&](auto scale) { return ((values * scale) + ...); }(10);
}

auto global = [](int n = 4) { return n; };

int main() {
  int a = 1, b = 2, array[2] = {3, 4};
  const int constant = 5;
  auto mixed = [a, &b, array, c = a + b, &d = a]() mutable { return ++a + ++b + array[1] + c + d++ + constant; };
  array[1] = 0;
  CHECK(mixed() == 18 && a == 2 && b == 3 && mixed() == 21);
  [=] { static_assert(same<decltype(a), int> && same<decltype((a)), const int&>); }();
  auto curried = [a](auto x) { return [=](auto y) { return a + x + y; }; };
  CHECK(curried(10)(0.5) == 13.5 && sum(1, 2) == 33 && global() == 4);

  int (*plain)(int) = [](int n) { return n + 1; };
  long (*generic)(long, int) = [](auto x, auto... rest) { return (x + ... + rest); };
  CHECK(plain(1) == 2 && generic(3, 4) == 7 && (+[] { return 6; })() == 6);
  constexpr auto square = [](int n) { return n * n; };
  static_assert(square(3) == 9);

  CHECK([&] { return &constant; }() == &constant && [&] { return [&] { return &constant; }(); }() == &constant);
  auto reads_only = [&] { int sized[constant]; return sizeof sized + constant; };
  static_assert(sizeof reads_only == 1);
  struct Pinned { Pinned* self = this; Pinned() = default; Pinned(Pinned&&) = delete; };
  bool (*in_place)(Pinned) = [](Pinned pinned) { return pinned.self == &pinned; };
  CHECK(in_place({}) && reads_only() == 25);

  int variable_length[b];
  [&] { [&] { variable_length[2] = 7; }(); }();
  CHECK(variable_length[2] == 7);

  Counter counter;
  CHECK(counter.twice == 2 && counter.by_copy()() == 2 && counter.count == 1);
  CHECK(counter.by_pointer()() == 4 && counter.generic()(1) == 12);
}
