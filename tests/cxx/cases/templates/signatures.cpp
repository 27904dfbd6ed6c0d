// Expressions in signatures.

template <class T>
struct A {
  template <class U>
  void f(U) {}
  template <class U>
  struct B {
    using t = U;
  };
};
template <class T>
auto g(T t) -> decltype(t.template f<int>(1), t.A<int>::f(1), typename T::template B<int>::t()) {
  return 0;
}
template <class T>
auto h(T t) -> decltype(t.operator int(), t.operator+(1), &T::operator+, 1) {
  return 0;
}
struct S {
  operator int();
  int operator+(int);
};
template <class T>
auto k(T t) -> decltype(t.~T(), sizeof(t), noexcept(t + 1), T{}, T(), new T[2]{}, delete &t, 0) {
  return 0;
}
int main() { return g(A<int>()) + h(S()) + k(1); }
