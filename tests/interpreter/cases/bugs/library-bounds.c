// COMMAND: ../inputs/each-bug library-bounds.c 12
#include "../inputs/bug.h"
#include <stdio.h>
#include <string.h>

int main(int argc, char **argv) {
  char small[4], large[16] = "0123456789", unterminated[3] = "abc";
  char *heap = malloc(4);
  void *(*copy)(void *, const void *, size_t) = memmove;
  memcpy(small, large, BUG(1) ? 5 : 4);
  copy(large, small, BUG(2) ? 5 : 4);
  memset(heap, 0, BUG(3) ? 5 : 4);
  strcpy(heap, BUG(4) ? "four" : "tri");
  strcat(heap, BUG(5) ? "x" : "");
  strncpy(small, "a", BUG(6) ? 5 : 4);
  size_t length = BUG(7) ? strlen(unterminated) : strnlen(unterminated, 3);
  sprintf(small, "%d", BUG(8) ? 1000 : 999);
  snprintf(large, sizeof large, BUG(9) ? "%s" : "%.3s", unterminated);
  sscanf(BUG(10) ? "1 word" : "1 one", "%zu %s", &length, heap);
  int order = memcmp(unterminated, large, BUG(11) ? 4 : 3);
  char *duplicate = strdup("ab");
  return order + duplicate[BUG(12) ? 3 : 2] + (strncmp(unterminated, "b", 100) >= 0);
}
// SKIP-ENGINE: sanitized the sanitizer allocates for new and strdup, and would stop the program first
