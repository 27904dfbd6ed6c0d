// Each element of a pack gets a lambda of its own.
int sum(int a, int b, int c) { return a + b + c; }

template <class... T>
int sizes(T... values) {
  int total = 0;
  ([&] { total = total * 10 + values; }(), ...);
  total += sum([] { return int(sizeof(T)); }()...);
  return total + (100 + ... + [=] { return sum(values...) * int(sizeof(T)); }());
}

template <class... T>
bool all() {
  return ([] { return sizeof(T) > 1; }() && ...);
}

int main() { return sizes(char(1), short(2), 3) != 123 + 7 + 100 + 42 || !all<>() || all<int, char>(); }
