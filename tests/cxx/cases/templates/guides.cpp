// Deduction of the arguments of class templates.
#include "inputs/same.h"

template <class T>
struct O {
  template <class U>
  struct I {
    I(T, U) {}
  };
  template <class U>
  I(U) -> I<U*>;
};
template <class... T>
struct V : T... {
  using T::operator()...;
};
template <class... T>
V(T...) -> V<T...>;
template <class T>
struct N {
  struct K {};
  using R = const T&;
  template <class U>
  using E = IfT<sizeof(U) == 1>;
  template <class U, class = E<U>>
  N(R, U) {}
};
int main() {
  O<int>::I i(1, 'a');
  N n(1, 'a');
  V v{[](int) { return 0; }, [](auto) { return 1; }};
  auto p = new N(1.0, 'c');
  return v(1);
}
