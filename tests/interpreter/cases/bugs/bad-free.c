// COMMAND: ../inputs/each-bug bad-free.c 5
#include "../inputs/bug.h"
#include <string.h>

int global;

int main(int argc, char **argv) {
  int local;
  char *block = malloc(10), *duplicate = strdup("text");
  free(block + BUG(2));
  free(BUG(1) ? block : NULL);
  free(BUG(3) ? &local : BUG(4) ? &global : NULL);
  free(duplicate);
  if (BUG(5)) duplicate = realloc(duplicate, 9);
}
// SKIP-ENGINE: sanitized the sanitizer allocates for new and strdup, and would stop the program first
