// Partial ordering where not everything is deduced.
#include "inputs/same.h"

template <class T>
struct Id {
  using t = T;
};
template <class T>
int f(T, typename Id<T>::t) {
  return 1;
}
template <class T>
int f(T*, typename Id<T*>::t) {
  return 0;
}
template <class T>
int g(T, int) {
  return 1;
}
template <class T>
int g(T*, int, int = 0) {
  return 0;
}
template <class R, class T>
int h(T) {
  return 1;
}
template <class R, class T>
int h(T*) {
  return 0;
}
template <class T>
int k(T*, ...) {
  return 0;
}
template <class T>
int k(T, ...) {
  return 1;
}
template <int N>
int a(int (&)[N]) {
  return 0;
}
template <class T>
int a(T&) {
  return 1;
}
template <class... T>
int p(List<T...>) {
  return 1;
}
template <class T, class... U>
int p(List<T, U...>) {
  return 0;
}
template <class R, class... A>
int m(R (*)(A...) noexcept) {
  return 0;
}
template <class R, class... A>
int m(R (*)(A...)) {
  return 1;
}
void ne() noexcept {}
int main() {
  int x[2];
  return f(x + 0, x) + g(x, 1) + h<int>(x) + k(x, 1) + a(x) + p(List<int>()) + m(ne);
}
