// COMMAND: ../inputs/each-bug use-after-free.c 4
#include "../inputs/bug.h"
#include <stdio.h>
#include <string.h>

static void discard(void *block) { free(block); }

int main(int argc, char **argv) {
  int *number = calloc(1, sizeof *number);
  if (BUG(1)) discard(number);
  for (int i = 0; i < 1000; i++) free(malloc(sizeof *number));
  int sum = *number;
  char *text = strdup("text"), *grown = realloc(text, 100);
  (BUG(2) ? text : grown)[0] = 0;
  if (BUG(3)) free(grown);
  printf("%s", grown);
  char *huge = calloc(64 << 20, 1);
  if (BUG(4)) free(huge);
  return sum + huge[1 << 20];
}
// SKIP-ENGINE: sanitized the sanitizer allocates for new and strdup, and would stop the program first
