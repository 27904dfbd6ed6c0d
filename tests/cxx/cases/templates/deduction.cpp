// Deduction from calls, addresses and conversions; substitution failure; partial ordering.
#include "inputs/same.h"

template <class T> List<T> by_value(T);
template <class T> List<T> by_const(const T&);
template <class T> List<T> forwarded(T&&);
template <class T, int N> char (&length(T (&&)[N]))[N];
template <class R, class... A> List<R, A...> function(R (*)(A...));
template <class T> struct Base {};
struct Derived : Base<char> {};
template <class T> T base(const Base<T>&);
template <class T> T base_pointer(const Base<T>*);
template <class R, class T = R> List<R, T> partly(T = T());
int one(int) noexcept;
void several(int*);
void several(long, long);
template <class T> T pick(void (*)(T*));
extern const int constant, array[2];
static_assert(same<decltype(by_value(constant)), List<int>> && same<decltype(by_value(array)), List<const int*>>);
static_assert(same<decltype(by_const(array)), List<int[2]>> && same<decltype(forwarded(constant)), List<const int&>>);
static_assert(same<decltype(forwarded(1)), List<int>> && sizeof(length({1, 2, 3})) == 3);
static_assert(same<decltype(function(one)), List<int, int>> && same<decltype(pick(several)), int>);
static_assert(same<decltype(base(Derived())), char> && same<decltype(base_pointer(new Derived)), char>);
static_assert(same<decltype(partly<int>()), List<int, int>> && same<decltype(partly<int>('a')), List<int, char>>);

template <class T> constexpr auto has_size(T* t, int) -> decltype(t->size(), true) { return true; }
template <class T> constexpr bool has_size(T*, ...) { return false; }
struct Sized { int size(); };
class Hidden { int size(); };
static_assert(has_size((Sized*)0, 0) && !has_size((Hidden*)0, 0) && !has_size((int*)0, 0));
template <class T, IfT<sizeof(T) == 1, int> = 0> constexpr int small(T) { return 1; }
template <class T, IfT<sizeof(T) != 1, int> = 0> constexpr int small(T) { return 0; }
static_assert(small('a') && !small(1));
template <class T, class = decltype(value<T&>().~T()), class = decltype(::new T(1))> constexpr bool usable(int) { return true; }
template <class T> constexpr bool usable(long) { return false; }
static_assert(usable<int>(0) && !usable<Sized>(0));

template <class T> constexpr int order(T) { return 0; }
template <class T> constexpr int order(T*) { return 1; }
template <class T> constexpr int order(const T*) { return 2; }
template <class... T> constexpr int order(T...) { return 3; }
template <class T, class... U> constexpr int order(T, U...) { return 4; }
static_assert(order(1) == 0 && order((int*)0) == 1 && order("") == 2 && order() == 3 && order(1, 2) == 4);
template <class T> constexpr int refer(T&&) { return 0; }
template <class T> constexpr int refer(T&) { return 1; }
template <class T> constexpr int refer(const T&) { return 2; }
int variable;
static_assert(refer(1) == 0 && refer(variable) == 1 && refer(constant) == 2);

struct Any {
  template <class T> operator T() const { return T(1); }
  template <class T> operator T*() const { return nullptr; }
};
template <class T> T twice(T x) { return x + x; }
template <> char twice(char) { return 'x'; }
template long twice(long);
template <class T> auto sum(T a, T b) -> decltype(a + b);
template <class U> auto sum(U x, U y) -> decltype(x + y) { return x + y; }

template <class A, class B> struct Pair {
  Pair(A a, B b) : a(a), b(b) {}
  template <class C> Pair(A a, B b, C) : a(a), b(b) {}
  A a;
  B b;
};
template <class B> Pair(const char*, B) -> Pair<bool, B>;

int main() {
  int (*address)(int) = twice;
  long number = Any();
  int* pointer = Any();
  auto a = 1;
  const auto* b = &a;
  auto&& c = a;
  decltype(auto) d = (a);
  static_assert(same<List<decltype(a), decltype(b), decltype(c), decltype(d)>, List<int, const int*, int&, int&>>);
  Pair p(1, 'a'), copy{p}, three{1, 'a', 2.0};
  Pair guided = {"text", 2L};
  static_assert(same<decltype(copy), Pair<int, char>> && same<decltype(guided), Pair<bool, long>>);
  return address(2) != 4 || twice('a') != 'x' || number != 1 || pointer || sum(1, 2) != 3 || three.b != 'a';
}

// Only the class is deduced, from the one member whose type fits.
struct Overloaded { int f(int) noexcept; int f(char); };
template <class T> T owner(int (T::*)(int));
static_assert(same<decltype(owner(&Overloaded::f)), Overloaded>);
