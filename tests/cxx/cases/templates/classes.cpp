// Class templates: arguments, members, nested templates, friends and partial specializations.
#include "inputs/same.h"

template <class T, int N = sizeof(T), class U = T*> struct Box {
  T items[N];
  U other;
  static constexpr int count = N;
  static int made;
  enum { Twice = N * 2, Next };
  enum class Kind : char { A = N, B };
  union { T as_value; char as_bytes[sizeof(T)]; };
  unsigned bits : N;
  struct Inner { T value; Box* outer; };
  using Self = Box;
  int size() const { return N; }
  T first() const;
  template <class V> V as(V add) const { return items[0] + add; }
  template <class V> V later(V);
  template <class V> struct Pair { T a; V b; int sum() { return a + b; } };
  template <class V> struct Pair<V*> { static constexpr int pointer = N; };
  template <class V> using With = List<T, V>;
  template <class V> static constexpr int width = sizeof(V) + N;
  friend int peek(const Box& box) { return box.secret; }
  template <class V> friend V peek_as(const Box& box, V) { return box.secret; }

 private:
  int secret = N + 1;
};
template <class T, int N, class U> int Box<T, N, U>::made = N;
template <class T, int N, class U> T Box<T, N, U>::first() const { return items[0]; }
template <class T, int N, class U> template <class V> V Box<T, N, U>::later(V v) { return v + N; }

static_assert(same<Box<int>, Box<int, 4, int*>> && same<Box<int>::Self, Box<int>>);
static_assert(Box<short>::Twice == 4 && Box<short>::Next == 5 && int(Box<short>::Kind::B) == 3);
static_assert(Box<int>::Pair<char*>::pointer == 4 && Box<int>::width<char> == 5);
static_assert(same<Box<int>::With<char>, List<int, char>>);

template <class T> struct Shape { static constexpr int id = 0; };
template <class T> struct Shape<T*> { static constexpr int id = 1; };
template <class T> struct Shape<const T*> { static constexpr int id = 2; };
template <class T, unsigned long N> struct Shape<T[N]> { static constexpr int id = 10 + N; };
template <class R, class... A> struct Shape<R(A...)> { static constexpr int id = 20 + sizeof...(A); };
template <class R, class C> struct Shape<R C::*> { static constexpr int id = 3; };
template <template <class...> class L, class... A> struct Shape<L<A...>> { static constexpr int id = 30 + sizeof...(A); };
template <class A> struct Shape<List<A>> { static constexpr int id = 4; };
template <> struct Shape<void> { static constexpr int id = 5; };
static_assert(Shape<int>::id == 0 && Shape<int*>::id == 1 && Shape<const int*>::id == 2 && Shape<const int[3]>::id == 13);
static_assert(Shape<int(char, long)>::id == 22 && Shape<int List<>::*>::id == 3 && Shape<void>::id == 5);
static_assert(Shape<List<int, int>>::id == 32 && Shape<List<int>>::id == 4);

template <class T, class = void> struct HasType { static constexpr bool value = false; };
template <class T> struct HasType<T, Void<typename T::type>> { static constexpr bool value = true; };
static_assert(HasType<If<true>>::value && !HasType<If<false>>::value && !HasType<int>::value);

template <int N> struct Factorial { static const long value = N * Factorial<N - 1>::value; };
template <> struct Factorial<0> { static const long value = 1; };
static_assert(Factorial<10>::value == 3628800);

struct Animal { virtual int legs() = 0; };
template <int N> struct Legged : Animal { int legs() { return N; } };
template <class B> struct Wrapped : B { using B::legs; int twice() { return 2 * this->legs(); } };

int global = 7;
int get() { return 8; }
struct Point { int x = 1, y = 9; int sum() { return x + y; } };
template <int* P, int& R, int (*F)(), int Point::*M, int (Point::*G)(), auto A> int addresses() {
  return *P + R + F() + Point().*M + (Point().*G)() + A;
}
template <class T> struct alignas(T) alignas(2) Aligned { char c; };
static_assert(alignof(Aligned<long>) == 8 && alignof(Aligned<char>) == 2);
template <template <class> class W> struct Takes { W<int>* w; };
template <class T> struct Injected { Takes<Injected> takes; };

int main() {
  Box<int> box;
  box.items[0] = 3;
  box.as_value = 1;
  Box<int>::Inner inner{2, &box};
  Box<int>::Pair<char> pair{1, 2};
  Injected<char> injected{};
  if (box.size() != 4 || box.first() != 3 || box.as(0.5) != 3.5 || box.later(1L) != 5 || Box<int>::made != 4) return 1;
  if (peek(box) != 5 || peek_as(box, 'a') != 5 || inner.value != 2 || pair.sum() != 3 || injected.takes.w) return 2;
  Wrapped<Legged<4>> dog;
  if (static_cast<Animal&>(dog).legs() != 4 || dog.twice() != 8) return 3;
  return addresses<&global, global, get, &Point::y, &Point::sum, 'a'>() != 7 + 7 + 8 + 9 + 10 + 'a';
}

// A template with default arguments fits a parameter that has fewer, in ordering too.
template <class T, int N = 0> struct Defaulted {};
template <class T> struct Fits;
template <template <class> class F, class T> struct Fits<F<T>> { static constexpr int id = 0; };
template <class T> struct Fits<Defaulted<T>> { static constexpr int id = 1; };
static_assert(Fits<Defaulted<int>>::id == 1 && Fits<Injected<int>>::id == 0);

// A typedef's alignment reaches a member that names it through a parameter.
template <int N> struct Storage { typedef char type __attribute__((aligned(N))); };
template <int N> struct Stored { typedef typename Storage<N>::type type; };
template <class T> struct Store { typename T::type first; };
static_assert(alignof(Store<Storage<16>>) == 16 && alignof(Store<Stored<8>>) == 8);
