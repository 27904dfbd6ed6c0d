// A parameter keeps the qualifiers that a template argument gives it.
#include "inputs/same.h"

template <class T>
void f(const T t);
template <class T>
constexpr bool g(T t) {
  return same<decltype(t), const int>;
}
static_assert(g<const int>(1));
template <class T>
struct A {
  static constexpr bool h(T t) { return same<decltype(t), const int>; }
};
static_assert(A<const int>::h(1));
int main() {}
