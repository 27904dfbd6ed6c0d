// COMMAND: ../inputs/each-bug global-bounds.c 6
#include "../inputs/bug.h"

int table[4], after[1000];
static _Thread_local int own[2];

static int at(const int *numbers, int index) { return numbers[index]; }

int main(int argc, char **argv) {
  static short inner[3];
  table[BUG(1) ? 4 : 3] = 0;
  int sum = at(table, BUG(2) ? 500 : 0);
  sum += inner[BUG(3) ? -1 : 2];
  sum += "abc"[BUG(4) ? 4 : 3];
  sum += own[BUG(5) ? 2 : 1];
  char *text = BUG(6) ? "constant" : (char *)after;
  *text = 0;
  return sum;
}
