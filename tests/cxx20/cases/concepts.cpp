// OPTIONS: -std=c++20
#include <cassert>
#include <concepts>
#include <string>
#include <vector>

template <class T> concept Sized = requires(const T& t) { { t.size() } noexcept -> std::convertible_to<std::size_t>; };
template <class T> concept Container = Sized<T> && requires { typename T::value_type; requires sizeof(typename T::value_type) > 0; };

// Subsumption orders overloads, members and partial specializations.
constexpr int rank(auto) { return 0; }
constexpr int rank(std::integral auto) { return 1; }
constexpr int rank(std::signed_integral auto) { return 2; }
template <Sized T> int rank(const T*) { return 3; }
template <Container T> int rank(const T*) { return 4; }
static_assert(rank(1.0) == 0 && rank(1u) == 1 && rank(1) == 2);

template <class T> struct Box {
  constexpr int f() const { return 0; }
  constexpr int f() const requires std::integral<T> { return 1; }
  constexpr int f() const requires std::signed_integral<T>;
  template <class U> requires std::same_as<T, U> static constexpr bool same(U);
  friend constexpr int hidden(Box) requires std::floating_point<T> { return 7; }
  friend constexpr int hidden(Box) requires std::integral<T> { return 8; }
};
template <class T> constexpr int Box<T>::f() const requires std::signed_integral<T> { return 2; }
template <class T> template <class U> requires std::same_as<T, U> constexpr bool Box<T>::same(U) { return true; }
static_assert(Box<char*>().f() == 0 && Box<unsigned>().f() == 1 && Box<int>().f() == 2);
static_assert(Box<int>::same(1) && hidden(Box<float>()) == 7 && hidden(Box<int>()) == 8);
template struct Box<double>;

template <class T> struct Kind { static int get(); };
template <std::integral T> struct Kind<T> { static int get(); };
template <std::unsigned_integral T> struct Kind<T> { static int get(); };
template <class T> int Kind<T>::get() { return 0; }
template <std::integral T> int Kind<T>::get() { return 1; }
template <std::unsigned_integral T> int Kind<T>::get() { return 2; }

// A failed substitution makes only its own part false, and later parts are not looked at.
template <class T> concept Either = T::missing || sizeof(T) == 4;
template <class T> struct Explodes { static_assert(sizeof(T) == 0); static constexpr bool value = true; };
template <class T> concept Guarded = sizeof(T) == 0 && Explodes<T>::value;
static_assert(Either<int> && !Either<char> && !Guarded<int>);

template <class... Ts> constexpr bool all_sized() { return (requires(Ts t) { t.size(); } && ...); }
static_assert(all_sized<std::string, std::vector<int>>() && !all_sized<std::string, int>());
template <std::integral... Ts> constexpr auto sum(Ts... values) { return (values + ...); }
template <class... Ts> concept Summable = requires(Ts... values) { sum(values...); };
static_assert(Summable<int, long> && !Summable<int, double>);

template <class T> constexpr int length(const T& value) {
  if constexpr (requires { value.size(); }) return value.size(); else return -1;
}

// The eligible special members decide whether a class is trivial.
template <class T> struct Maybe {
  Maybe() = default;
  Maybe(const Maybe&) requires std::is_trivially_copyable_v<T> = default;
  Maybe(const Maybe&) {}
  ~Maybe() requires std::is_trivially_destructible_v<T> = default;
  ~Maybe() {}
};
static_assert(std::is_trivially_copyable_v<Maybe<int>> && !std::is_trivially_copyable_v<Maybe<std::string>>);

template <std::integral auto N> constexpr auto kValue = N;
template <std::integral T> using Number = T;
template <class T> concept IsNumber = requires { typename Number<T>; };
static_assert(IsNumber<int> && !IsNumber<float> && kValue<3> == 3);

template <class T> struct Wrapper {
  template <class U> explicit(!std::convertible_to<U, T>) Wrapper(U&&) requires std::constructible_from<T, U> {}
};
static_assert(std::convertible_to<int, Wrapper<long>> && !std::convertible_to<int, Wrapper<std::vector<int>>>);
static_assert(std::constructible_from<Wrapper<std::vector<int>>, int>);

int main() {
  const std::vector<int> numbers{1, 2};
  assert(rank(&numbers) == 4 && length(numbers) == 2 && length(5) == -1);
  assert(Kind<float>::get() == 0 && Kind<int>::get() == 1 && Kind<unsigned>::get() == 2);
  std::integral auto twice = []<std::integral T>(T x) requires (sizeof(T) > 1) { return 2 * x; }(4);
  assert(twice == 8);
}
