// COMMAND: ../inputs/each-bug null.c 4
#include "../inputs/bug.h"
#include <string.h>

struct node { long value; struct node *next; };

static int zero(void) { return 0; }

int main(int argc, char **argv) {
  struct node last = {0}, *node = BUG(1) ? last.next : &last;
  node->next = 0;
  int (*function)(void) = BUG(2) ? NULL : zero;
  int sum = function();
  sum += strlen(BUG(3) ? NULL : "");
  int *numbers = BUG(4) ? NULL : &sum;
  return *numbers;
}
