// The macros that classify and compare raise no exception for a NaN (C17 7.12.14), though the operators do.
// OPTIONS: -lm
// SKIP-ENGINE: interpreter the flags are not the program's own there
#include <fenv.h>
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

static const int folded = isless(1.0, 2) + isfinite(NAN) + islessgreater(NAN, 1.0f);

int main(void) {
  CHECK_TYPE(float);
  CHECK_TYPE(double);
  CHECK_TYPE(long double);
  CHECK(folded == 1);
}
