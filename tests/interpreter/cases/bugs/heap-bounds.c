// COMMAND: ../inputs/each-bug heap-bounds.c 6
#include "../inputs/bug.h"

struct pair { int first, second, third; };

static int *make(int count) { return calloc(count, sizeof(int)); }

int main(int argc, char **argv) {
  int *numbers = make(10), *neighbours[64];
  for (int i = 0; i < 64; i++) neighbours[i] = make(10);
  numbers[BUG(1) ? 10 : 9] = 1;
  int sum = numbers[BUG(2) ? -1 : 0];
  sum += numbers[BUG(3) ? 160 : 1];
  char *odd = calloc(7, 1);
  sum += *(int *)(odd + (BUG(4) ? 4 : 0));
  struct pair *pairs = calloc(2, sizeof *pairs), copy = pairs[BUG(5) ? 2 : 1];
  char *huge = malloc(100 << 20);
  huge[(100 << 20) - !BUG(6)] = 1;
  return sum + copy.third + *neighbours[63];
}
