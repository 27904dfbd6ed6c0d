// Members of templates and nested classes defined outside them, with other names for the parameters.
namespace n {
template <class T>
class Outer {
  typedef T hidden;
  struct Inner;
  hidden get(hidden);

 public:
  static T count;
  Outer();
  ~Outer();
  operator T() const;
  template <class U>
  U convert(U) const;
  T run();
};
}  // namespace n

template <class X> struct n::Outer<X>::Inner { X twice(X); };
template <class X> X n::Outer<X>::Inner::twice(X x) { return 2 * x; }
template <class X> typename n::Outer<X>::hidden n::Outer<X>::get(hidden h) { return Inner().twice(h); }
template <class X> X n::Outer<X>::count = 1;
template <class X> n::Outer<X>::Outer() { ++count; }
template <class X> n::Outer<X>::~Outer() { --count; }
template <class X> n::Outer<X>::operator X() const { return count; }
template <class X> template <class Y> Y n::Outer<X>::convert(Y y) const { return y + count; }
template <class X> X n::Outer<X>::run() { return get(4); }
template <> long n::Outer<long>::run() { return -1; }

int main() {
  n::Outer<int> a;
  n::Outer<long> b;
  return int(a) != 2 || a.convert(0.5) != 2.5 || a.run() != 8 || b.run() != -1;
}
