// OPTIONS: -std=c++20
#include <algorithm>
#include <array>
#include <cassert>
#include <numeric>
#include <string>
#include <string_view>
#include <vector>

consteval int square(int n) { return n * n; }
consteval int fourth(int n) { return square(square(n)); }
consteval bool is_early() { return std::is_constant_evaluated(); }
struct Checked {
  consteval Checked(const char* text) : text(text), is_early(std::is_constant_evaluated()) {}
  const char* text;
  bool is_early;
};
constinit int counter = fourth(2);

constexpr int total() {
  std::vector<int> values(10);
  std::iota(values.begin(), values.end(), 1);
  std::string text = "a text that is too long for the buffer inside";
  text += '!';
  std::ranges::reverse(values);
  return std::accumulate(values.begin(), values.end(), 0) + (text.back() == '!');
}
static_assert(total() == 56);

struct Shape { constexpr virtual int sides() const = 0; constexpr virtual ~Shape() {} };
struct Square : Shape { constexpr int sides() const override { return 4; } constexpr ~Square() override {} };
static_assert([] { const Shape* shape = new Square; const int n = shape->sides(); delete shape; return n; }() == 4);

template <std::size_t N> struct Text {
  constexpr Text(const char (&text)[N]) { std::copy_n(text, N, letters); }
  char letters[N];
};
template <Text Name> struct Tag { static constexpr std::string_view name = Name.letters; static const void* address() { return &Name; } };
template <Text Name> constexpr auto operator""_tag() { return Tag<Name>(); }
template <double Factor> constexpr double scale(double x) { return Factor * x; }
struct Point { int x, y; };
template <Point P> constexpr int kSum = P.x + P.y;
template <Point P> constexpr int first(std::integral_constant<Point, P>) { return P.x; }
static_assert(std::is_same_v<decltype("ab"_tag), Tag<"ab">> && !std::is_same_v<Tag<"ab">, Tag<"ac">>);
static_assert(scale<1.5>(2) == 3 && kSum<Point{1, 2}> == 3 && first(std::integral_constant<Point, Point{5, 0}>()) == 5);

struct Rule { consteval virtual int limit() const { return 1; } virtual int late() const { return 7; } };
struct Strict : Rule { consteval int limit() const override { return 2; } };
constexpr Strict kStrict;
static_assert(static_cast<const Rule&>(kStrict).limit() == 2);

int main() {
  // A consteval function has no place in the vtable.
  assert((*reinterpret_cast<int (*const* const*)(const Rule*)>(&kStrict))[0](&kStrict) == 7);
  const Checked checked = "text";
  assert(is_early() && checked.is_early && checked.text == std::string("text") && counter == 16);
  assert(Tag<"ab">::name == "ab" && Tag<"ab">::address() != Tag<"ac">::address());
}
