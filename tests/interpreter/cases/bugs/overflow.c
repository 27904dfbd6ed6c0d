// COMMAND: ../inputs/each-bug overflow.c 7
#include "../inputs/bug.h"
#include <limits.h>

int main(int argc, char **argv) {
  int most = INT_MAX - 1 + BUG(1);
  most++;
  long least = LONG_MIN + !BUG(2);
  least -= 1;
  int square = 46340 + BUG(3);
  square *= square;
  int negated = INT_MIN + !BUG(4);
  negated = -negated;
  long product = (1L << 31) * (BUG(5) ? 1L << 32 : 1);
  __int128 wide = (__int128)LONG_MAX * LONG_MAX * (2 + BUG(6));
  if (BUG(7)) product = 4 * 1024 * 1024 * 1024;

  // None of these is an overflow.
  unsigned wraps = UINT_MAX;
  signed char narrow = 127;
  int sum;
  wraps++;
  narrow++;
  return wraps + (narrow != -128) + !__builtin_add_overflow(most, 1, &sum) + !product + !wide;
}
