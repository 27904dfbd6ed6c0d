// Threading and rotation turn these into ladders, where the joins of each value are found from its short life.
#include "inputs/repeat.h"

volatile int zero;

#define TEST(N) if (x > N - 1000) y += zero + N;
#define PICK(N) y = y > N ? y ^ N : y + 401;
#define LOOP(N) for (int i = 0; i < x % 3; ++i) y += zero + i + N;
#define BODY(STEP) TIMES_100(STEP, 10) TIMES_100(STEP, 11) TIMES_100(STEP, 12)
#define CHECK(STEP)                                       \
  for (int x = zero; x < 310; x += 7) {                   \
    int y = x;                                            \
    BODY(STEP)                                            \
    const int unrolled = y;                               \
    y = x;                                                \
    for (int n = 1000 + zero; n < 1300; ++n) { STEP(n) }  \
    if (y != unrolled) return 1;                          \
  }

int main(void) {
  CHECK(TEST)
  CHECK(PICK)
  CHECK(LOOP)
}
