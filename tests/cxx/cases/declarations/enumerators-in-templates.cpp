// An enumerator of a class template may be made from the ones before it.
template <int N>
struct S {
  enum { large = N >= 8, size = large ? 2 : 3 };
  enum class Scoped { first = N, second = first * 2 };
};
template <int N>
int local() {
  enum { first = N, second = first + 1 };
  return second;
}
int main() {
  if ([[maybe_unused]] int unused = 1) {}
  auto width = []<class T>(T, auto) { return sizeof(T); };
  return S<3>::size != 3 || S<9>::size != 2 || int(S<4>::Scoped::second) != 8 || local<5>() != 6 || width('a', 1) != 1;
}
