// Under -fwrapv a counter may wrap, and a sum may be less than its terms.
// LEVELS: -O2
// OPTIONS: -fwrapv --opt-verify
#include <limits.h>

__attribute__((noipa)) static long last_index(int from) {
  long last = 0;
  for (int i = from; i != INT_MIN + 2; i++) last += i;
  return last;
}
__attribute__((noipa)) static int halves_back(int x) { return x * 6 / 6 == x; }

int main(void) { return last_index(INT_MAX) != (long)INT_MIN || halves_back(INT_MAX); }
