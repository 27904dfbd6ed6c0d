// Complex arithmetic, with real operands kept real.
#include "../check.h"

static _Complex long double square(_Complex long double z) { return z * z; }
static _Complex float halve(_Complex float z) { return z / 2; }

int main(void) {
  _Complex double z = 3 + 4i, w = 1 - 2i;
  CHECK(z * w == 11 - 2i && z / w == -1 + 2i && ~z == 3 - 4i && -z == -3 - 4i && 1 - z == -2 - 4i);
  CHECK(square(z) == -7 + 24i && halve(z) == 1.5f + 2.0if && (int)z == 3);
  z *= 2;
  __imag__ z += 1;
  CHECK(z == 6 + 9i && z && !(z - z) && (z ? w : z) == w);
  double real = 2;
  real *= w;
  CHECK(real == 2);
  volatile double huge = __builtin_inf();
  CHECK(__imag__(huge * (1 + 1i)) == huge);
  _Complex int a = 7 + 1i, b = 2 + 1i;
  CHECK(a * b == 13 + 9i && (a * b) / b == a);
}
