// COMMAND: ../inputs/each-bug uninitialized.c 9
#include "../inputs/bug.h"
#include <stdio.h>
#include <string.h>

struct flags { unsigned low : 3, high : 5; char letter; int number; };

static int twice(int number) { return number * 2; }

int main(int argc, char **argv) {
  int local, array[2], *heap = malloc(2 * sizeof *heap), *pointer;
  if (!BUG(1)) local = 0;
  if (twice(local + 1) > 100) return 1;
  array[0] = heap[0] = 0;
  while (array[BUG(2)]) return 1;
  switch (heap[BUG(3)]) { case 1: return 1; }
  struct flags first, second;
  first.low = 1;
  second = first;
  if (BUG(4) ? second.high : second.low != 1) return 1;
  memcpy(array, heap, sizeof array);
  heap = realloc(heap, 3 * sizeof *heap);
  if (array[BUG(5)] || heap[BUG(6) * 2]) return 1;
  if (!BUG(7)) pointer = heap;
  *pointer += 1;
  double real;
  if (!BUG(8)) real = 0;
  if (real * 2 > 1) return 1;
  char text[8];
  return snprintf(text, sizeof text, "%d", heap[BUG(9)]) != 1;
}
