// With -frounding-math, each operation rounds in the mode of its own place.
// OPTIONS: -frounding-math -lm
// LEVELS: -O2
#include <fenv.h>
#include <math.h>

__attribute__((noipa)) static int is_repeated(double x, double y) {
  fesetround(FE_UPWARD);
  double above = x / y, ceiling = rint(x / y);
  fesetround(FE_DOWNWARD);
  double below = x / y, floor = rint(above);
  fesetround(FE_TONEAREST);
  return above > below && ceiling == 1 && floor == 0;
}

__attribute__((noipa)) static int stays_in_loop(double x, double y, int count) {
  double results[2];
  for (int i = 0; i < count; ++i) {
    fesetround(i ? FE_DOWNWARD : FE_UPWARD);
    results[i] = x / y;
  }
  fesetround(FE_TONEAREST);
  return results[0] > results[1];
}

int main(void) { return !is_repeated(1, 3) || !stays_in_loop(1, 3, 2); }
