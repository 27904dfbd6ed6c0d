// COMMAND: ../inputs/each-bug shift-overflow.c 4
#include "../inputs/bug.h"

int main(int argc, char **argv) {
  int byte = BUG(1) ? 256 : 255;
  int top = byte << 24;
  long low = -2L << (BUG(2) ? 63 : 62);
  __int128 wide = (__int128)3 << (BUG(3) ? 127 : 126);
  top <<= BUG(4) ? 8 : 7;
  return top >= 0 || low >= 0 || wide >= 0;
}
