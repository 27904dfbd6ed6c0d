// The arguments of an old-style definition arrive promoted.
// OPTIONS: -std=gnu89
#include "../check.h"

static double mix(c, f, s) char c; float f; unsigned short s; { return c + f + s; }
static int prototyped(int, double);
static int prototyped(c, f) char c; float f; { return c + f; }

int main() {
  CHECK(mix(257, 0.5f, -1) == 65536.5 && prototyped(258, 2) == 4);
  return 0;
}
