// Member templates that are defined and specialized outside their classes.

template <class T>
struct A {
  template <class U>
  struct B;
  template <class U>
  static int f(U);
};
template <class T>
template <class U>
struct A<T>::B {
  int v = 1;
};
template <class T>
template <class U>
struct A<T>::B<U*> {
  int v = 2;
  struct C;
};
template <class T>
template <class U>
struct A<T>::B<U*>::C {
  int v = 7;
};
template <>
template <class U>
struct A<char>::B {
  int v = 3;
};
template <>
template <>
struct A<long>::B<int> {
  int v = 4;
};
template <>
template <class U>
int A<int>::f(U) {
  return 5;
}
template <>
template <>
int A<long>::f(int) {
  return 6;
}
int main() {
  return !(A<int>::B<int>().v == 1 && A<int>::B<int*>().v == 2 && A<char>::B<int*>().v == 3 &&
           A<long>::B<int>().v == 4 && A<int>::f(1) == 5 && A<long>::f(1) == 6 && A<int>::B<int*>::C().v == 7);
}
