// Code that nothing reaches asks for no symbols, even without optimization; code with a label stays.
#include "../check.h"

int missing(void);
extern int missing_variable;

static int jumps_in(int n) {
  if (n) goto inside;
  if (0) {
    missing();
  inside:
    return 1;
  }
  switch (n) {
    missing();
    while (0) {
    case 0: n += 2;
    }
  }
  return n;
}

int main(void) {
  if (sizeof(int) == 3) missing();
  if (0 && missing()) missing_variable++;
  while (0) missing();
  int x = 1 ? 2 : missing();
  x += 1 || missing();
  switch (sizeof(long)) {
  case 8: break;
  default: missing();
  }
  CHECK(x == 3 && jumps_in(1) == 1 && jumps_in(0) == 2);
  return 0;
  missing();
}
