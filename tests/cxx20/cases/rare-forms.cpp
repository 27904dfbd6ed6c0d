// OPTIONS: -std=c++20
#include <cassert>
#include <concepts>

int bound(int (&)[3]) { return 3; }
int bound(int (&)[]) { return 0; }

consteval int square(int n) { return n * n; }
consteval int apply(int (*function)(int), int n) { return function(n); }

template <class T> constexpr bool is_callable() {
  auto lambda = []() requires std::integral<T> {};
  return requires { lambda(); };
}
static_assert(is_callable<int>() && !is_callable<float>());

template <class T> struct Box { Box(T) {} };
template <std::integral T> using WholeBox = Box<T>;
template <class T> concept Boxable = requires(T t) { WholeBox{t}; };
static_assert(Boxable<int> && !Boxable<float>);

template <class... T> int dot(T... left) {
  return [... kept = left](auto... right) { return ([kept, right] { return kept * right; }() + ...); }(left...);
}

// Of several satisfied overloads, only the most constrained is instantiated or specialized.
template <class T> struct Ranked {
  int rank() { return 0; }
  int rank() requires std::integral<T> { return 1; }
  long rank() requires std::signed_integral<T> { return 2; }
};
template struct Ranked<int>;
template <> int Ranked<unsigned>::rank() { return 3; }

struct Mark { int& count; ~Mark() { ++count; } };
struct Refers { const Mark& mark; };

int main(int count, char**) {
  int two[2] = {1, 2}, three[3];
  const int (*unbounded)[] = &two;
  assert(bound(two) == 0 && bound(three) == 3 && (*unbounded)[1] == 2);

  int *fixed = new int[3](1, 2.5), *counted = new int[count + 3](7), *deduced = new int[](4, 5);
  assert(fixed[1] == 2 && fixed[2] == 0 && counted[0] == 7 && counted[3] == 0 && deduced[1] == 5);
  delete[] fixed, delete[] counted, delete[] deduced;

  assert(Ranked<int>().rank() == 2 && Ranked<unsigned>().rank() == 3);
  assert(dot(1, 2, 3) == 14);
  int ended = 0;
  Refers by_parentheses(Mark{ended}), by_braces{Mark{ended}};
  assert(ended == 1);

  assert(apply(square, 3) == 9 && apply(&square, 4) == 16);
}
