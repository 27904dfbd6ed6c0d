// COMMAND: ../inputs/each-bug shift.c 4
#include "../inputs/bug.h"

int main(int argc, char **argv) {
  unsigned top = 1u << (BUG(1) ? 32 : 31);
  long low = -1L >> (BUG(2) ? 64 : 63);
  int same = 5 >> (BUG(3) ? -1 : 0);
  unsigned __int128 wide = (unsigned __int128)1 << (BUG(4) ? 128 : 127);
  return top != 0x80000000 || low != -1 || same != 5 || !wide;
}
