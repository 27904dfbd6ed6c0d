// Template arguments that are objects, or addresses inside them.
// OPTIONS: -std=c++20
#include <cassert>
#include <cstring>
#include <typeinfo>

template <auto V> struct Value { static constexpr auto value = V; };
template <class T, class U> constexpr bool same = __is_same(T, U);

struct Point { int x, y; };
template <Point P = {1, 2}> constexpr int sum = P.x + P.y;
static_assert(sum<> == 3);

union Either { int whole; char part; };
struct Both { Either a, b; };
constexpr Either reused() { Either e{.whole = -1}; e.part = 1; return e; }
static_assert(same<Value<Either{}>, Value<Either{.whole = 0}>>);
static_assert(same<Value<reused()>, Value<Either{.part = 1}>>);
static_assert(!same<Value<Both{{.part = 0}, {}}>, Value<Both{{}, {.part = 0}}>>);

struct Shape : Point { Point corners[2]; };
constexpr Shape shape{{1, 2}, {{3, 4}, {5, 6}}};
template <const int* P> constexpr int at = *P;
template <const int& R> constexpr int of = R;
template <const Point* First, const Point* Last> constexpr long length = Last - First;
static_assert(at<&shape.x> == 1 && at<&shape.y> == 2 && at<&shape.corners[1].x> == 5 && of<shape.corners[0].y> == 4);
static_assert(length<shape.corners, shape.corners + 2> == 2);
int cells[3];
template <int& Cell> void set(int n) { Cell = n; }

struct Text { char bytes[3]; };
struct Column { int Point::*member; };
struct Bits { int small : 3; unsigned middle : 9; long wide : 40; char whole : 8; };
int grid[2][2];
template <class T> bool is_mangled(const char* name) { return std::strstr(typeid(T).name(), name); }
template <auto V> const char* text_of() { return __PRETTY_FUNCTION__; }

int main() {
  set<cells[1]>(1), set<cells[2]>(2);
  assert(cells[0] == 0 && *Value<&cells[1]>::value == 1 && cells[2] == 2);
  // As g++ has them.
  assert(is_mangled<Value<&shape.corners[1].x>>("5ValueIXaddtixdtL_ZL5shapeE7cornersLl1E1xEE"));
  assert(is_mangled<Value<&shape.x>>("5ValueIXaddtL_ZL5shapeE1xEE"));
  assert(is_mangled<Value<&grid[0][0]>>("5ValueIXadixixL_Z4gridELl0ELl0EEE"));
  assert((is_mangled<Value<Bits{-1, 2, 3, 4}>>("5ValueIXtl4BitsLan1ELt2ELl3ELc4EEEE")));
  assert(std::strstr(text_of<&shape.corners[1].y>(), "(& shape.Shape::corners[1].Point::y)]"));
  assert(is_mangled<Value<Text{"é"}>>("5ValueIXtl4TexttlA3_cLc195ELc169EEEEE"));
  assert(is_mangled<Value<Column{&Point::y}>>("5ValueIXtl6ColumnadL_ZN5Point1yEEEEE"));
}
