// COMMAND: ../inputs/each-bug stack-bounds.c 5
#include "../inputs/bug.h"

static void fill(char *to, int count) {
  while (count--) *to++ = 0;
}

int main(int argc, char **argv) {
  char buffer[8];
  int grid[3][3] = {0}, single = 0, *pointer = &single;
  fill(buffer, BUG(1) ? 9 : 8);
  int row = BUG(2) ? 50 : 2, column = 2;
  int sum = grid[row][column];
  sum += pointer[BUG(3)];
  int sized[argc + 2];
  sized[BUG(4) ? argc + 2 : 0] = 0;
  char *raw = alloca(5);
  raw[BUG(5) ? -1 : 4] = 0;
  return sum + buffer[7];
}
