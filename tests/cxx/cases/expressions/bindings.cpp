// Structured bindings of arrays, classes and tuple-like types, and the range-based for.
#include "../../../lower/cases/check.h"

template <class A, class B> constexpr bool same = false;
template <class A> constexpr bool same<A, A> = true;

struct Base { int a; mutable long b : 8; };
struct Derived : Base {};
struct Pair {
  int values[2];
  template <int N> int& get() { return values[N]; }
};
namespace free {
struct Triple { int first; };
template <unsigned long N> int get(const Triple& triple) { return triple.first + N; }
struct Range { int size; };
struct Sentinel { int last; };
struct Cursor {
  int at;
  int operator*() const { return at; }
  void operator++() { ++at; }
  bool operator!=(Sentinel end) const { return at != end.last; }
};
Cursor begin(Range) { return {0}; }
Sentinel end(Range range) { return {range.size}; }
}  // namespace free

namespace std {
template <class> struct tuple_size;
template <unsigned long, class> struct tuple_element { using type = int; };
template <> struct tuple_size<Pair> { static constexpr int value = 2; };
template <> struct tuple_size<free::Triple> { static constexpr int value = 3; };
}  // namespace std

auto [left, right] = Pair{{7, 8}};
template <class T> int total(T& whole) {
  int sum = 0;
  for (auto& [x, y] : whole) sum += x * y;
  return sum;
}

int main() {
  int array[2] = {1, 2};
  auto [x, y] = array;
  auto& [p, q] = array;
  ++x, ++q;
  CHECK(x == 2 && y == 2 && p == 1 && array[1] == 3);
  const auto [a, b] = Derived{{4, 5}};
  static_assert(same<decltype(a), const int> && same<decltype(b), long> && same<decltype(p), int>);
  CHECK(a == 4 && ++b == 6 && left == 7 && right == 8);
  auto [i, j, k] = free::Triple{10};
  CHECK(i == 10 && j == 11 && [&] { return k; }() == 12);
  Pair pairs[] = {{{1, 2}}, {{3, 4}}};
  int sum = total(pairs);
  for (int n : free::Range{4}) sum += n;
  CHECK(sum == 20);
}
