// A pattern with a lambda may use a pack both element by element and whole, wherever it is expanded.
// OPTIONS: -std=c++20
#include <assert.h>

int sum(auto... values) { return (values + ... + 0); }
template <class, class>
int call(auto function) {
  return function();
}
template <int... kValues>
constexpr int kTotal = (kValues + ...);

template <int kValue>
struct Part {
  Part(auto function) : value(function()) {}
  int value;
};
template <int... kValues>
struct Whole : Part<kValues>... {
  Whole() : Part<kValues>([] { return kValues * 2; })... {}
  static int scaled(auto... factors) { return sum([&] { return sum(kValues, factors...); }()...); }
  static int squares() { return kTotal<[] { return kValues * kValues; }()...>; }
};

template <class... T>
void check(T... values) {
  assert(sum([&] { return values * sizeof...(values) + sizeof...(T); }()...) == 22);
  assert(([&] { return sum(values, values...); }() + ...) == 27);
  assert((... + [&] { return values * (... + values); }()) == 81);
  assert(sum([&] { return values + sum([&] { return values; }()...); }()...) == 27);
  assert(sum([&]<class... U>(U... own) { return values + sum(own...); }(values...)...) == 27);
  assert(sum(call<T, int>([&] { return values; })...) == 9);
  assert([... getters = [values] { return values; }] { return sum(getters()...); }() == 9);
}

int main() {
  check(4, 5);
  using Three = Whole<1, 2, 3>;
  assert(Three().Part<3>::value == 6 && Three::scaled(10, 20) == 96 && Three::squares() == 14);
}
