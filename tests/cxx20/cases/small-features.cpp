// OPTIONS: -std=c++20
#include <cassert>
#include <memory>
#include <new>
#include <string>
#include <utility>
#include <vector>

enum class Colour { Red, Green };
template <class T> struct Palette { using enum Colour; static constexpr Colour kFirst = Red; };
static_assert(Palette<int>::Green == Colour::Green && Palette<int>::kFirst == Colour::Red);

struct Entry { int key; std::string value = "none"; double weight; };
struct Flags { unsigned low : 4 = 3; unsigned high : 4 {2}; };
struct Empty {};
struct Packed { [[no_unique_address]] Empty tag; int n; };
static_assert(sizeof(Packed) == sizeof(int));
namespace outer::inline inner { struct Key {}; template <int N> constexpr int get(Key) { return N; } }
static_assert(get<3>(outer::Key()) == 3 && std::is_same_v<decltype(u8'a'), char8_t>);

template <class T> struct Uses {
  using Value = T::value_type;
  T::size_type count(T::const_reference) const { return static_cast<T::size_type>(1); }
};

template <class A, class B> struct Both { A a; B b; };
template <class T> struct Triple { T items[3]; };
template <class T> using Named = std::pair<std::string, T>;

template <class... Args> auto bind_sum(Args... args) { return [... held = std::move(args)] { return (*held + ...); }; }
std::unique_ptr<int> pass_on(std::unique_ptr<int>&& pointer) { return pointer; }

int destroyed;
struct SelfDeleting {
  ~SelfDeleting() { ++destroyed; }
  void operator delete(SelfDeleting* self, std::destroying_delete_t) { self->~SelfDeleting(); ::operator delete(self); }
};

using Less = decltype([](int a, int b) { return a < b; });
template <class T, auto Check = [](auto x) { return sizeof x; }> constexpr auto kSize = Check(T());
template <class T> using Maker = decltype([] { return T(7); });
template <class T> concept IsPair = requires(T t) { []<class A, class B>(std::pair<A, B>&) {}(t); };
static_assert(kSize<short> == 2 && Maker<long>()() == 7 && IsPair<Named<int>> && !IsPair<int>);

int main() {
  using enum Colour;
  assert(Red != Green);
  const Entry named{.key = 1, .weight{2}}, listed(2.5, "x");
  assert(named.value == "none" && named.weight == 2 && listed.key == 2 && listed.weight == 0);
  assert(std::make_unique<Entry>(4)->value == "none" && Flags().low == 3 && Flags().high == 2);
  const int cells[](1, 2, 3);
  int sum = 0;
  for (std::vector<int> more{4}; int cell : cells) sum += cell + more[0];
  assert(sum == 18 && Uses<std::string>().count('a') == 1);

  Both both{1, "text"};
  Triple triple{1.5, 2.5, 3.5};
  Named pair{"one", 1};
  static_assert(std::is_same_v<decltype(both), Both<int, const char*>> && std::is_same_v<decltype(triple), Triple<double>>);
  static_assert(std::is_same_v<decltype(pair), std::pair<std::string, int>>);

  assert(bind_sum(std::make_unique<int>(1), pass_on(std::make_unique<int>(2)))() == 3 && Less()(1, 2));
  delete new SelfDeleting;
  assert(destroyed == 1);
}

// Only a class's own name can stand for its template.
template <class...> constexpr int kind_of() { return 0; }
template <template <class...> class...> constexpr int kind_of() { return 1; }
template <template <class> class> constexpr bool takes_template() { return true; }
template <class T> struct Self { static constexpr bool kIsTemplate = takes_template<Self>(); static const int kSize; };
static_assert(kind_of<std::vector<int>>() == 0 && Self<int>::kIsTemplate);
template <class T> const int Self<T>::kSize(T::value);

namespace static_operators {
struct Twice {
  static constexpr int operator()(int n) { return 2 * n; }
  template <class T> static constexpr T operator()(T a, T b) { return 2 * (a + b); }
  static constexpr int operator[](int n) { return -n; }
};
static_assert(Twice()(2) == 4 && Twice()(1, 2) == 6 && Twice()[3] == -3 && Twice::operator()(1) == 2);
}  // namespace static_operators

namespace hidden_packs {
constexpr int sum(auto... n) { return (0 + ... + n); }
constexpr int call(auto f, auto... n) { return f(n...); }
template <class... T> constexpr int again(T... n) {
  return call([](auto... n) { return sum(static_cast<T>(n)...); }, n...) + call([](auto n) { return n; }, 10) +
         sum([](auto n) { return n * 100; }(n)...);
}
static_assert(again(1, 2) == 313);
}  // namespace hidden_packs

template <class T> struct Outer {
  using Number = T;
  template <bool> struct Inner;
};
template <class T> template <bool B> struct Outer<T>::Inner { constexpr Inner(Number first); Number n; };
template <class T> template <bool B> constexpr Outer<T>::Inner<B>::Inner(Number first) : n(first) {}
static_assert(Outer<int>::Inner<true>(3).n == 3);

template <class T> class Counted {
  template <class> friend class Counted;
  int length = 1;
  template <class U> friend constexpr bool operator==(Counted a, Counted<U> b) { return a.length == b.length; }
};
static_assert(Counted<int>() == Counted<long>());
