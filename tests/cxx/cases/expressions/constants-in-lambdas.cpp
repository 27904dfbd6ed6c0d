// A constant is captured whenever the object itself matters, and need not be when only its value does.
#include <assert.h>

struct Base {
  constexpr const void* self() const { return this; }
};
struct Derived : Base {
  int size = 3;
};
struct Counter {
  mutable int count;
};
constexpr Derived kGlobal;
int global = 1;

int main() {
  const int one = 1, two = 2;
  assert([&](auto) { return &one; }(0) == &one);
  assert([&](bool first) { return &(first ? one : two); }(false) == &two);
  constexpr Derived derived;
  assert([&] { return derived.self(); }() == derived.self());

  constexpr Counter counter{0};
  [&] { ++counter.count; }();
  [=] { ++counter.count; }();
  assert(counter.count == 1 && [&](auto) { return counter.count; }(0) == 1);

  const Derived& alias = kGlobal;
  static_assert(alias.size == 3);
  int& reference = global;
  [] { ++reference; }();
  [reference]() mutable { ++reference; }();
  assert(global == 2);
}
