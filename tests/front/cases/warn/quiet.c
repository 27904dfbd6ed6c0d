// MODE: compile
// OPTIONS: -Wall -Wextra -Wunreachable-code
#include <assert.h>
#include <stdio.h>
#include <stdlib.h>

enum color { red, green };
static const int kept = 1;
static inline void helper(void) {}
static void release(int* object) { (void)object; }
static void target(void) {}
void other_name(void) __attribute__((alias("target")));

int unused(int cast, __attribute__((unused)) int marked, int measured) {
  int guard __attribute__((cleanup(release))) = 0;
  int never_set;
  (void)cast, (void)never_set;
  return sizeof measured;
}

int endless(int n) {
  for (int last; 1; last = n)
    if (n++ > 5) return last;
}
int exits(int n) {
  if (n) return 1;
  exit(1);
}
typedef void (*fatal_handler)(void) __attribute__((noreturn));
int hands_over(fatal_handler handler) { handler(); }
int asserts(int n) {
  if (n) return 1;
  assert(!"unreachable");
}
int covers(enum color color) {
  switch ((int)color) {
  case red: return 1;
  }
  switch (color) {
  case red: return 1;
  default: goto done;
  }
done:
  do return 2;
  while (0);
}

struct packet { int size; char data[1]; };
char* values(struct packet* packet, int index, unsigned size, unsigned char byte) {
  static char kept_alive[2];
  int filled, chosen;
  sscanf("1", "%d %*s", &filled);
  if ((chosen = filled)) packet->data[2] = (unsigned)index < size && byte < size && (index & 1) < size && index != 1u;
  printf("%*.*s %hhx %zu %lu %Lg %p %c%%\n", chosen, 2, "", byte, sizeof size, 1l, 1.L, (void*)packet, byte);
  return chosen ? packet->data : &kept_alive[2];
}
