// Cleanup attributes run in reverse order on every way out of a scope.
#include "../check.h"

static char trace[64];
static int length;
static void note(char* c) { trace[length++] = *c; }
#define GUARD(name) __attribute__((cleanup(note))) char name = #name[0]
#define TRACED(text) (trace[length] = 0, length = 0, __builtin_strcmp(trace, text) == 0)

static int returns(int n) {
  GUARD(a);
  if (n == 0) return length;
  GUARD(b);
  return ({
    GUARD(c);
    if (n == 1) return 10;
    20;
  });
}

static void jumps(void) {
  int rounds = 0;
again:;
  GUARD(a);
  for (int i = 0; i < 3; ++i) {
    GUARD(b);
    if (i == 0) continue;
    if (i == 1) goto stay;
    break;
  stay:;
  }
  if (++rounds == 1) goto again;
  {
    GUARD(c);
    goto out;
  }
out:;
}

int main(void) {
  CHECK(returns(0) == 0 && TRACED("a"));
  CHECK(returns(1) == 10 && TRACED("cba"));
  CHECK(returns(2) == 20 && TRACED("cba"));
  jumps();
  CHECK(TRACED("bbbabbbca"));
}
