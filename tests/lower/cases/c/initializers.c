// What a list leaves out is zero, a range is evaluated once, and a result does not overwrite its own argument.
#include "../check.h"

struct Large { int a, b; char text[8]; long rest[6]; };
__attribute__((noinline)) static struct Large swapped(const struct Large* from) {
  return (struct Large){from->b, from->a};
}
__attribute__((noinline)) static void dirty(void) {
  volatile char junk[512];
  for (int i = 0; i < 512; ++i) junk[i] = -1;
}
__attribute__((noinline)) static void test(void) {
  int calls = 0;
  struct Large large = {1, 2, "ab", {[1 ... 3] = ++calls}};
  CHECK(calls == 1 && large.text[7] == 0 && large.rest[0] == 0 && large.rest[3] == 1 && large.rest[5] == 0);
  large = swapped(&large);
  CHECK(large.a == 2 && large.b == 1 && swapped(&large).text[0] == 0);
  union { char small; long whole; } u = {1};
  char exact[2] = "hi", rows[2][4] = {"abc"};
  CHECK(u.whole == 1 && exact[1] == 'i' && rows[0][2] == 'c' && rows[1][3] == 0);
}

int main(void) {
  dirty();
  test();
}
