// A function can ask for wrapping arithmetic and free aliasing by itself.
#include "../check.h"

__attribute__((noinline, optimize("wrapv"))) static int grows(int n) { return n + 1 > n; }
__attribute__((noinline, optimize("-fno-strict-aliasing"))) static int overwritten(int* i, float* f) {
  return *i = 1, *f = 0, *i;
}

int main(void) {
  int word;
  CHECK(!grows(__INT_MAX__) && overwritten(&word, (float*)&word) == 0);
}
