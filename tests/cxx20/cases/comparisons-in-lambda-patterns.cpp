// A `<` in a pattern and a `>` in a later argument are no template argument list.
template <class... Ts>
constexpr int sum(Ts... values) {
  return (0 + ... + values);
}
template <class... Ts>
constexpr int count_above(int low, Ts... values) {
  return sum(low < [&] { return values; }()..., low > 0, low > -1);
}
static_assert(count_above(1, 1, 2, 3) == 4);
int main() {}
