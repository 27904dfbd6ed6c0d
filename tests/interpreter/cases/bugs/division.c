// COMMAND: ../inputs/each-bug division.c 4
#include "../inputs/bug.h"
#include <limits.h>

int main(int argc, char **argv) {
  int quotient = 6 / (BUG(1) ? 0 : 7);
  unsigned long rest = 6ul % (BUG(2) ? 0 : 3);
  __int128 wide = (__int128)1 / (BUG(3) ? 0 : 2);
  int lowest = INT_MIN + !BUG(4), minus_one = -1;
  double infinite = 1 / (double)quotient;
  return quotient + rest + wide + (lowest / minus_one != INT_MAX) + (infinite < 1);
}
