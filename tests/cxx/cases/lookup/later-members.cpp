// Only a complete-class context sees the members that follow it, in an instance too.
namespace tag {
constexpr int value = 1;
}
struct Inner {
  static constexpr int value = 2;
};
template <class T>
struct S {
  static constexpr int early = tag::value;
  int whole() { return tag::value; }
  typedef T tag;
};
template <class T> using Same = T;
template <class U> using Same = U;
int main() { return S<Inner>::early != 1 || S<Same<Inner>>().whole() != 2; }
