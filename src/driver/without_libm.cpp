// The few functions of libm that our dependencies call. Loading that library would add a tenth to every start, so the
// linker sends the calls here (see CMakeLists.txt).
#include <cfenv>

#include "base/common.h"

extern "C" {

// For libstdc++'s from_chars. Quern itself always rounds to nearest.
int __wrap_fegetround() { return FE_TONEAREST; }

int __wrap_fesetround(int mode) {
  QUERN_CHECK(mode == FE_TONEAREST);
  return 0;
}

// For the sizes of hash tables, and for fmt's estimates of exponents.
double __wrap_ceil(double value) {
  if (!(value > -0x1p52 && value < 0x1p52)) return value;
  const auto whole = static_cast<double>(static_cast<quern::i64>(value));
  return __builtin_copysign(whole + (whole < value), value);
}

float __wrap_ceilf(float value) { return static_cast<float>(__wrap_ceil(value)); }
}
