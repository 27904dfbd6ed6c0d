// Neighbouring stores to the frame become pairs even when their values are in the frame too.
// TARGET: aarch64-linux-gnu
#define TEN(f, n) f(n##0) f(n##1) f(n##2) f(n##3) f(n##4) f(n##5) f(n##6) f(n##7) f(n##8) f(n##9)
#define EACH(f) TEN(f, 1) TEN(f, 2) TEN(f, 3)
#define MAKE(n) const int v##n = same(n);
#define STORE(n) cells[n - 10] = v##n;

__attribute__((noipa)) static int same(int x) { return x; }
__attribute__((noipa)) static int is_wrong(const int* cells) {
  int wrong = 0;
  for (int i = 0; i < 30; i++) wrong |= cells[i] != i + 10;
  return wrong;
}

int main(void) {
  int cells[30];
  EACH(MAKE)
  EACH(STORE)
  return is_wrong(cells);
}
