// A declaration in a block has default arguments of its own, and still names the function outside.
constexpr int twice(int value = 1) { return 2 * value; }
static int sum(int left, int right) { return left + right; }

int first() {
  int later(int = 3);
  return later();
}

int second() {
  int later(int = 4);
  return later();
}

int later(int value = 5) { return value; }

template <class T>
int size_twice() {
  int later(int = sizeof(T));
  return 2 * later();
}

int added_in_steps() {
  int sum(int, int);
  int sum(int, int = 10);
  int sum(int = 20, int);
  return sum() + sum(1);
}

int named_in_other_ways() {
  int later(int = 8);
  using ::later;
  decltype(later)* const pointer = later;
  auto& reference = later;
  const auto copy = later;
  return (later)(1) + pointer(2) + reference(3) + copy(4) + (*later)(5);
}

int in_parentheses() {
  int later(int = 9);
  return (later)();
}

int main() {
  if (named_in_other_ways() != 15 || in_parentheses() != 9) return 4;
  if (first() != 3 || second() != 4 || later() != 5 || added_in_steps() != 41) return 1;
  if (size_twice<char>() != 2 || size_twice<long>() != 16) return 2;
  int (*const outside)(int) = later;
  int later(int = 6);
  if (later() != 6 || ::later() != 5 || &later != outside || twice() != 2) return 3;
  const auto generic = [](auto scale) {
    int later(int = 7);
    return scale * later();
  };
  const auto inner = [](auto scale) { return scale * later(); };
  return generic(2) != 14 || inner(2) != 12;
}
