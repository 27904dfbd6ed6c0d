// What could be a declaration is one; the rest are expressions.
struct T {
  int n;
  T(int n = 9) : n(n) {}
  T operator()(int m) const { return T(n + m); }
};
template <int N>
struct Box {
  static const int value = N;
};
template <class F>
struct Signature;
template <class R, class A>
struct Signature<R(A)> {
  static const int size = sizeof(A);
};
template <class A, class B>
struct Pair {
  static const int value = 2;
};
int defaults(int a = Pair<int, int>::value, int b = 1 < 2, int c = 3 > 2) { return a + b + c; }

int main() {
  int x = 1;
  T(y);
  T z(T(x)(2));
  T w((T(x)));
  T(x).n == 1 ? void() : void(x = 0);
  if (y.n != 9 || z.n != 3 || w.n != 1 || x != 1) return 1;
  if (Box<(8 >> 1)>::value != 4 || Box<Box<2>::value>::value != 2 || Pair<int, Box<1>>::value != 2) return 2;
  if (Signature<int(short)>::size != 2 || Box<int(3.5)>::value != 3) return 3;
  if ((T(x)).n != 1 || (int)(2.5) != 2 || sizeof(T(x)) != sizeof(T) || (16 >> x) != 8) return 4;
  return defaults() != 4;
}
