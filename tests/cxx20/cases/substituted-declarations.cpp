// Builtins, lambdas and friends' conditions in what a template declares.
// OPTIONS: -std=gnu++20
struct Row { int id; short cells[4]; };
template <class T, int N> struct Before { char bytes[__builtin_offsetof(T, cells[N])]; };
static_assert(sizeof(Before<Row, 1>) == 6);

template <class T> auto next(__builtin_va_list list) -> decltype(__builtin_va_arg(list, T)) {
  return __builtin_va_arg(list, T);
}
long first(int count, ...) {
  __builtin_va_list list;
  __builtin_va_start(list, count);
  return next<long>(list);
}

template <class T> struct Wide {
  enum { kSize = [](auto) { return sizeof(T); }(0) };
  friend void touch(Wide) noexcept(sizeof(T) > 1);
};
static_assert(Wide<short>::kSize == 2 && noexcept(touch(Wide<short>())) && !noexcept(touch(Wide<char>())));

int main() {
  const auto seven = []<int N = [] { return 7; }()>() { return N; };
  return seven() != 7 || first(1, 42L) != 42;
}
