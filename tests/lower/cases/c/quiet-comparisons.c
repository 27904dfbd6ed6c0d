// The macros that classify and compare raise no exception for a NaN (C17 7.12.14), though the operators do.
// OPTIONS: -lm
// SKIP-ENGINE: interpreter the flags are not the program's own there
#include <fenv.h>
#include <float.h>
#include <math.h>

#include "../check.h"

#define CHECK_TYPE(type) \
  do { \
    volatile type nan = NAN, one = 1, two = 2; \
    feclearexcept(FE_ALL_EXCEPT); \
    CHECK(!isless(nan, one) && !islessequal(one, nan) && !isgreater(nan, 1) && !isgreaterequal(nan, nan)); \
    CHECK(!islessgreater(nan, one) && isunordered(one, nan) && !isfinite(nan) && !isnormal(nan) && !isinf(nan)); \
    CHECK(isless(one, two) && islessequal(one, one) && isgreater(two, 1) && !isgreaterequal(one, two)); \
    CHECK(islessgreater(one, two) && !islessgreater(one, one) && isfinite(one) && isnormal(one)); \
    CHECK(fpclassify(nan) == FP_NAN && !fetestexcept(FE_INVALID)); \
    CHECK(!(nan < one) && fetestexcept(FE_INVALID)); \
  } while (0)

#define CHECK_CLASSES(type, PREFIX) \
  do { \
    volatile type most = -PREFIX##_MAX, least = PREFIX##_MIN, tiny = -PREFIX##_TRUE_MIN, zero = 0, huge = INFINITY; \
    CHECK(isfinite(most) && isfinite(tiny) && isfinite(zero) && !isfinite(huge) && !isfinite(-huge)); \
    CHECK(isnormal(most) && isnormal(least) && !isnormal(least + tiny) && !isnormal(-zero) && !isnormal(huge)); \
  } while (0)

static const int folded = isless(1.0, 2) + isfinite(NAN) + islessgreater(NAN, 1.0f) + isnormal(0.0) + !isnormal(1.0f);

static float numbers[16];
static int marks[16];

// This loop is vectorized.
__attribute__((noipa)) static void mark_nans(int count) {
  for (int i = 0; i < count; ++i) marks[i] = isnan(numbers[i]) ? 3 : 7;
}

int main(void) {
  CHECK_TYPE(float);
  CHECK_TYPE(double);
  CHECK_TYPE(long double);
  CHECK_CLASSES(float, FLT);
  CHECK_CLASSES(double, DBL);
  CHECK_CLASSES(long double, LDBL);
  CHECK(folded == 1);
  numbers[2] = NAN;
  feclearexcept(FE_ALL_EXCEPT);
  mark_nans(16);
  CHECK(!fetestexcept(FE_INVALID) && marks[2] == 3 && marks[3] == 7);
}
