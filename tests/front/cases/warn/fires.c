// OPTIONS: -Wall -Wextra -Wunreachable-code
#include <stdio.h>

enum color { red, green, blue };
static int idle;               // warning: unused variable 'idle'
static void forgotten(void) {}  // warning: never used

void unused(int ignored) {  // warning: unused parameter
  int spare;                // warning: unused variable
}

int flow(int n) {
  int total;
  total += n;           // warning: before it is given a value
  if (n = 1) total = 0;  // warning: assignment is used as a condition
  n == 2;                // warning: result of '=='
  if (n) {
    return total;
    puts("");  // warning: can never run
  }
}  // warning: without returning a value

int* local(enum color color, int index, unsigned size) {
  int cells[4] = {0};
  cells[4] = index < size;  // warning: index 4  // warning: counts as large
  switch (color) {          // warning: no case for 'blue'
  case red:
  case green: break;
  }
  return &cells[1];  // warning: refers to 'cells'
}

void formats(long wide, float real) {
  printf("%d\n", wide);     // warning: '%d' takes 'int'
  printf("%-8s %s\n", "");  // warning: has no argument
  printf("%%\n", wide);     // warning: does not use argument 2
  scanf("%lf", &real);      // warning: takes 'double *'
}
