// With -frounding-math, the conversion of a constant follows the rounding mode too.
// OPTIONS: -frounding-math -lm
#include <fenv.h>

#include "../check.h"

int main(void) {
  fesetround(FE_UPWARD);
  volatile float from_integer = 16777217, from_double = 0.7;
  fesetround(FE_TONEAREST);
  CHECK(from_integer == 16777218.0f && from_double > 0.7);
}
