// A member whose type does not depend on the template needs no `template` after it.
struct Checker {
  template <class... T>
  int count() { return sizeof...(T); }
};
template <class T>
struct User {
  Checker* checker;
  template <class... A>
  int run() { return checker->count<A&&...>() + this->checker->count<T>(); }
};
int main() {
  Checker checker;
  return User<int>{&checker}.run<int, long>() != 3;
}
