// MODE: syntax
// C++17's constant expressions.
constexpr long fibonacci(int n) { return n < 2 ? n : fibonacci(n - 1) + fibonacci(n - 2); }
static_assert(fibonacci(27) == 196418);

constexpr int control(int n) {
  int total = 0;
  for (int i = 0; i < n; ++i) {
    switch (i % 4) {
    case 0: continue;
    case 1: total += 1; [[fallthrough]];
    case 2: total += 10; break;
    default: do total += 100; while (false);
    }
    if (int left = n - i; left == 2) break;
  }
  return total;
}
static_assert(control(8) == 142);

struct Point {
  int x = 1, y = x + 1;
  constexpr int sum() const { return x + y; }
  constexpr Point& shift(int by) { x += by; return *this; }
};
static_assert(Point{}.sum() == 3 && Point{5}.y == 6 && Point{}.shift(2).shift(3).x == 6);

struct Tagged { char tag; constexpr Tagged(char t) : tag(t) {} };
struct Both : Tagged, Point {
  const int& alias;
  constexpr Both() : Both('b') {}
  constexpr explicit Both(char t) : Tagged(t), Point{3, 4}, alias(y) {}
};
constexpr Both both;
static_assert(both.tag == 'b' && both.alias == 4 && &both.alias == &both.y);
static_assert(static_cast<const Both*>(static_cast<const Point*>(&both)) == &both);

constexpr int Both::*member = &Point::y;
constexpr int (Both::*method)() const = &Point::sum;
constexpr int Point::*none[2] = {};
static_assert(both.*member == 4 && (both.*method)() == 7 && method && !none[1] && member != nullptr);

template <int N>
struct Sieve {
  bool composite[N] = {};
  constexpr Sieve() {
    for (int i = 2; i < N; ++i)
      for (int j = 2 * i; j < N; j += i) composite[j] = true;
  }
};
constexpr Sieve<1000> sieve;
static_assert(!sieve.composite[997] && sieve.composite[999]);

constexpr int count(const char* text, char wanted) {
  int n = 0;
  while (*text) n += *text++ == wanted;
  return n;
}
constexpr const char* word = "banana";
static_assert(count(word, 'a') == 3 && word + 1 > word && word == word);

union Number {
  int whole;
  double real;
  constexpr Number(int n) : whole(n) {}
  constexpr Number(double d) : real(d) {}
};
constexpr Number numbers[] = {1, 2.5};
constexpr Number copied = numbers[1];
static_assert(numbers[0].whole == 1 && copied.real == 2.5);

struct Bits { int a : 3; unsigned b : 9; };
constexpr int wraps() {
  Bits bits{3, 511};
  ++bits.b;
  bits.a = -4;
  return bits.a + int(bits.b);
}
static_assert(wraps() == -4);

constexpr const int& extended = 40 + 2;
constexpr auto adder = [](int a) { return [a](int b) { return a + b; }; };
constexpr int apply(int (*function)(int)) { return function(8); }
static_assert(extended == 42 && adder(1)(2) == 3 && apply(control) == 142);

constexpr int bindings() {
  int pair[2] = {3, 4};
  auto [a, b] = pair;
  pair[0] = 0;
  for (int n : pair) a += n;
  return a * b;
}
static_assert(bindings() == 28);
constexpr bool is_early() { return __builtin_is_constant_evaluated(); }
static_assert(is_early());
