// Friends that are templates, or specializations of them.

template <class T>
int f(T*);
template <class T>
int f(T);
template <class T>
struct A {
  friend int f<>(A);
  friend int f<A>(A*);
  template <class U>
  friend int g(A<U>);

 private:
  int x = 0;
};
template <class T>
int f(T t) {
  return t.x;
}
template <class T>
int f(T* t) {
  return t->x;
}
template <class U>
int g(A<U> a) {
  return a.x;
}
int main() {
  A<int> a;
  return f(a) + f(&a) + g(a);
}
