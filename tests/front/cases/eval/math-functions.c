// Functions of <math.h> that gcc folds in a static initializer.
#include <assert.h>

static const double kValues[] = {__builtin_erf(0.5),   __builtin_erfc(0.5),     __builtin_tgamma(5),
                                 __builtin_logb(0.3),  __builtin_ilogb(1024),   __builtin_drem(7, 4),
                                 __builtin_nextafter(1, 2), __builtin_nextafterf(1, 0), __builtin_nextafter(3, 3),
                                 __builtin_fma(0x1.00000004p0, 0x1.00000004p0, -0x1.00000008p0)};
static const double kExpected[] = {0x1.0a7ef5c18edd2p-1, 0x1.eb02147ce245cp-2, 24, -2, 10, -1, 0x1.0000000000001p0,
                                   0x1.fffffep-1, 3, 0x1p-60};

int main(void) {
  for (int i = 0; i < 10; ++i) assert(kValues[i] == kExpected[i]);
}
