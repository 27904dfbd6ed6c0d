// Parameter packs, their expansions, and folds.
#include "inputs/same.h"

template <class... T> using Pointers = List<T*...>;
template <class... T> using More = Pointers<int, T...>;
static_assert(same<More<char>, List<int*, char*>> && same<Pointers<>, List<>>);
template <class A, class B> struct Two {};
template <class... A> struct Zip {
  template <class... B> using With = List<Two<A, B>...>;
  template <A... V> static constexpr long sum = (0 + ... + V);
  template <class... B> static constexpr int count(A..., B...) { return sizeof...(A) * 10 + sizeof...(B); }
};
static_assert(same<Zip<int, char>::With<long, bool>, List<Two<int, long>, Two<char, bool>>>);
static_assert(Zip<int, long>::sum<1, 2> == 3 && Zip<int, char>::count(1, 2, 3) == 21);
template <class... T> using Square = List<List<T, T...>...>;
static_assert(same<Square<int, char>, List<List<int, int, char>, List<char, int, char>>>);
template <class... T> using AsTwo = Two<T...>;
static_assert(same<AsTwo<int, char>, Two<int, char>>);

template <int... I> struct Numbers {};
template <int N> using UpTo = Numbers<__integer_pack(N)...>;
static_assert(same<UpTo<3>, Numbers<0, 1, 2>> && same<UpTo<0>, Numbers<>>);
template <int... I> constexpr int left(Numbers<I...>) { return (... - I); }
template <int... I> constexpr int right(Numbers<I...>) { return (I - ... - 100); }
template <bool... B> constexpr bool all = (B && ...);
static_assert(left(Numbers<10, 3, 2>()) == 5 && right(Numbers<10, 3>()) == 107 && all<> && !all<true, false>);
template <class... T> auto add(T... t) -> decltype((t + ...)) { return (t + ...); }
template <class... T> List<T...> extended(T...);
static_assert(same<decltype(extended<long>(1, 'a')), List<long, char>>);

template <int N> struct Part {
  Part(int v) : v(v) {}
  int get(Numbers<N>) { return v; }
  int v;
};
template <int... N> struct Whole : Part<N>... {
  Whole() : Part<N>(N * 2)... {}
  using Part<N>::get...;
};

int total() { return 0; }
template <class T, class... R> int total(T first, R&&... rest) { return first + total(static_cast<R&&>(rest)...); }
template <class... T> int last(T... t) {
  int items[] = {0, (t * 2)...};
  int calls = 0;
  ((calls += t), ...);
  return items[sizeof...(t)] + calls;
}

int main() {
  Whole<1, 2> whole;
  return total(1, 2L, '\3') != 6 || last(1, 2) != 7 || last() != 0 || add(1, 0.5) != 1.5 || whole.get(Numbers<2>()) != 4;
}
