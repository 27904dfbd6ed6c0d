// With these options, signed arithmetic wraps and any two pointers may alias.
// OPTIONS: -fwrapv -fno-strict-aliasing
#include "../check.h"

__attribute__((noinline)) static int grows(int n) { return n + 1 > n; }
__attribute__((noinline)) static int overwritten(int* i, float* f) { return *i = 1, *f = 0, *i; }

int main(void) {
  int word;
  CHECK(!grows(__INT_MAX__) && overwritten(&word, (float*)&word) == 0);
}
