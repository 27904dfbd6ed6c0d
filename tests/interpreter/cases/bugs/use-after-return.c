// COMMAND: ../inputs/each-bug use-after-return.c 3
#include "../inputs/bug.h"
#include <setjmp.h>

static int *kept;
static jmp_buf back;

static void keep(int jumps) {
  int local = 0;
  kept = &local;
  if (jumps) longjmp(back, 1);
}

static int other(void) {
  int unrelated = 0, *pointer = &unrelated;
  return *pointer;
}

int main(int argc, char **argv) {
  int own = 0;
  kept = &own;
  if (BUG(1)) keep(0);
  if (BUG(2) && !setjmp(back)) keep(1);
  if (BUG(3)) {
    int sized[argc];
    kept = sized;
  }
  other();
  return *kept;
}
