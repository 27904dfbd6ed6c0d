// The value of a range is computed once, even if later designators override a part of the range.
#include <assert.h>

static int calls;
static int next(void) { return ++calls; }

int main(void) {
  int row[5] = {[0 ... 4] = next(), [2] = 9};
  assert(calls == 1 && row[0] == 1 && row[1] == 1 && row[2] == 9 && row[4] == 1);
  struct { int x, y; } points[] = {[0 ... 2].x = next(), [1].y = 7};
  assert(calls == 2 && sizeof points == 24 && points[0].x == 2 && points[1].x == 2 && points[1].y == 7);
  assert(points[2].x == 2 && points[2].y == 0);
}
