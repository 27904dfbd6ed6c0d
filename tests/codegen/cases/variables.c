// A value read from a variable keeps its meaning when the variable changes, wherever the variable lives.
#include <setjmp.h>

#include "check.h"

static jmp_buf buffer;
static int identity(int value) { return value; }
static long weigh(long a, long b, long c, long d, long e, long f, long g) {
  return a + 2 * b + 3 * c + 4 * d + 5 * e + 6 * f + 7 * g;
}
static void leave(void) { longjmp(buffer, 1); }

static void assignments(void) {
  int a = 1, b = 2, old;
  unsigned char small = 250;
  long cells[4] = {0}, *cell = cells;
  for (int i = 0; i < 4; i++) {
    old = a++;
    CHECK(a == old + 1);
    a = b - a;
    b = identity(b) + b;
    *cell++ = a;
    small += 3;
  }
  CHECK(a == 11 && b == 32 && small == 6);
  CHECK(cells[0] == 0 && cells[1] == 3 && cells[2] == 4 && cells[3] == 11);
}

static long rotate_arguments(long a, long b, long c, long d, long e, long f) {
  return weigh(f + 0, a + 1, b << c, c / a, d % b, e * f, identity(a) + identity(b));
}

static void after_longjmp(void) {
  volatile int rounds = 0;
  int kept = 0;
  for (int i = 0; i < 10; i++) kept += i;
  setjmp(buffer);
  if (++rounds < 3) leave();
  CHECK(rounds == 3 && kept == 45);
}

int main(void) {
  assignments();
  CHECK(rotate_arguments(1, 2, 3, 5, 7, 11) == 11 + 4 + 48 + 12 + 5 + 462 + 21);
  after_longjmp();
}
