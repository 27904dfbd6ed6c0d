// Operator functions, and the built-in candidates that compete with them.
#define CHECK(...) if (!(__VA_ARGS__)) return __LINE__
enum Flags { kA = 1, kB = 2 };
enum class Level { Low, High };
constexpr Flags operator|(Flags a, Flags b) { return Flags(int(a) + int(b) + 4); }
Level& operator++(Level& level) { return level = Level::High; }

struct Number {
  int value;
  operator int&() { return value; }
};
struct Cursor {
  int* at;
  operator int*() const { return at; }
};
struct Truth {
  bool value;
  explicit operator bool() const { return value; }
};
struct Vec {
  int x;
  Vec operator+(const Vec& other) const { return {x + other.x}; }
  Vec operator-() const { return {-x}; }
  Vec& operator++() { return ++x, *this; }
  Vec operator++(int) { return {x++}; }
  int operator[](int i) const { return x * i; }
  int operator()(int a, int b = 5) const { return x + a + b; }
  friend bool operator==(Vec a, Vec b) { return a.x == b.x; }
};
int twice(int n) { return 2 * n; }
struct Callable {
  using Pointer = int (*)(int);
  operator Pointer() const { return twice; }
};
struct Named { operator Level() const { return Level::High; } };
namespace space {
struct Tag {};
int operator*(Tag, int n) { return n + 1; }
int operator,(Tag, Tag) { return 9; }
}
int order;
struct Sink { Sink& operator=(int) { return *this; } } sink;
Sink& left() { order = order * 10 + 1; return sink; }
int right() { order = order * 10 + 2; return 0; }

int main() {
  CHECK((kA | kB) == 7 && (kA | 2) == 3 && (kA & kB) == 0);
  Level level = Level::Low;
  CHECK(level < Level::High && ++level == Level::High && Named() == level);
  Number n{3};
  CHECK(n + 1 == 4 && 1.5 * n == 4.5 && -n == -3 && (n << 1) == 6);
  n += 2; ++n; n--;
  CHECK(n.value == 5);
  int items[] = {1, 2, 3};
  Cursor c{items};
  CHECK(*c == 1 && c[2] == 3 && *(c + 1) == 2 && items + 2 - c == 2 && c == items && c != nullptr && c);
  CHECK(Truth{true} && !Truth{false} && (Truth{false} || true) && (Truth{true} ? 1 : 0));
  Vec v{2};
  CHECK(v + v == Vec{4} && -v == Vec{-2} && (v++).x == 2 && (++v).x == 4 && v[3] == 12 && v(1) == 10);
  v = {7};
  CHECK(v.x == 7 && Callable()(4) == 8);
  CHECK(space::Tag() * 2 == 3 && (space::Tag(), space::Tag()) == 9 && (space::Tag(), 1) == 1);
  left() = right();
  CHECK(order == 21);
  order = 0;
  CHECK(right()[(left(), items)] == 1 && order == 21);
  enum Switch : bool { kOff, kOn };
  CHECK(static_cast<Switch>(2) == kOn);
}
