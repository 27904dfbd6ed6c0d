// Declarations in conditions, initializers in selections, and range-based loops.
struct Count {
  int n;
  explicit operator bool() const { return n != 0; }
};
Count next(int& n) { return {n--}; }

int main() {
  int total = 0, n = 3;
  while (Count c = next(n)) total += c.n;
  for (n = 2; Count c = next(n); total += c.n) {}
  if (int a = 4; Count c{a}) total += c.n; else return 1;
  switch (int a = 1; int b = a + 1) {
  case 2: total += b;
  }
  int values[] = {1, 2};
  for (int& value : values) total += value;
  if constexpr (sizeof(int) == 4) ++total; else return 2;
  return total != 19;
}
