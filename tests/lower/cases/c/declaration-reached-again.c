// An object lives until its block ends, so after a jump back its initializer can read what it held.
#include "../check.h"

int main(void) {
  int *earlier = 0, rounds = 0;
again:;
  int count = earlier ? *earlier + 1 : 10;
  earlier = &count;
  if (++rounds < 3) goto again;
  CHECK(count == 12);
}
