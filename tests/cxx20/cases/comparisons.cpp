// OPTIONS: -std=c++20
#include <cassert>
#include <cmath>
#include <compare>
#include <string>
#include <vector>

struct Base { int id; auto operator<=>(const Base&) const = default; };
struct Row : Base {
  char code[2][2];
  std::string name;
  friend auto operator<=>(const Row&, const Row&) = default;
};
struct Real { double value; auto operator<=>(const Real&) const = default; };
struct Old { int n; bool operator==(const Old& o) const { return n == o.n; } bool operator<(const Old& o) const { return n < o.n; } };
struct UsesOld { Old old; std::weak_ordering operator<=>(const UsesOld&) const = default; };
struct Never { Old old; auto operator<=>(const Never&) const = default; };
template <class T> struct Pair { T a, b; auto operator<=>(const Pair&) const = default; };
struct Meters { int n; constexpr bool operator==(int other) const { return n == other; } constexpr auto operator<=>(int other) const { return n <=> other; } };
struct Late { int n; bool operator==(const Late&) const; bool operator!=(const Late&) const = default; };
bool Late::operator==(const Late&) const = default;
// C++17 code that g++ still takes, although the reversed candidate makes it ambiguous.
struct Sloppy { bool operator==(const Sloppy&) { return true; } };
enum class Level : unsigned char { Low, High };

static_assert(std::is_same_v<decltype(Row{} <=> Row{}), std::strong_ordering>);
static_assert(std::is_same_v<decltype(Real{} <=> Real{}), std::partial_ordering>);
static_assert(!std::three_way_comparable<Never> && std::equality_comparable<Never>);
static_assert(Pair<int>{1, 2} < Pair<int>{1, 3} && Pair<int>{1, 2} != Pair<int>{2, 2} && noexcept(Pair<int>{} == Pair<int>{}));
static_assert(3 == Meters{3} && 2 != Meters{3} && 2 < Meters{3} && Meters{3} >= 3 && (4 <=> Meters{3}) > 0);
static_assert((Level::Low <=> Level::High) < 0 && (1 <=> 1.5) == std::partial_ordering::less);

int main() {
  Row a{{1}, {{1, 2}, {3, 4}}, "x"}, b = a;
  assert(a == b && a <= b);
  b.code[1][1] = 5;
  assert(a < b && a != b);
  b = a, b.name = "w";
  assert(a > b);
  assert((Real{NAN} <=> Real{1}) == std::partial_ordering::unordered);
  assert(UsesOld{1} < UsesOld{2} && UsesOld{2} == UsesOld{2});
  assert(Late{1} != Late{2} && Sloppy{} == Sloppy{});
  assert((std::vector{1, 2} <=> std::vector{1, 3}) < 0);
  int cells[2];
  assert((cells <=> cells + 1) < 0);
}
