// Punning that gcc allows still works when types are assumed not to alias.
#include "../check.h"

typedef short __attribute__((may_alias)) AnyShort;
union Pun { float real; unsigned bits; unsigned short halves[2]; };

__attribute__((noinline)) static unsigned through_union(union Pun* a, union Pun* b, int i) {
  a->bits = 0;
  b->real = 1;
  b->halves[i] = 1;
  return a->bits;
}
__attribute__((noinline)) static int through_attribute(int* word, AnyShort* half, char* byte) {
  *word = 0;
  *half = 1;
  byte[2] = 1;
  return *word;
}

int main(void) {
  union Pun pun;
  int word;
  CHECK(through_union(&pun, &pun, 0) == 0x3f800001);
  CHECK(through_attribute(&word, (AnyShort*)&word, (char*)&word) == 0x10001);
}
