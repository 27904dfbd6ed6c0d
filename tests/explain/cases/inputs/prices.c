#include "prices.h"
#include "prices.h"

#include <limits.h>

#if VAT > 20
#define ROUNDING 0
#elif defined VAT && INT_MAX > 32767
#define ROUNDING 50
#else
#define ROUNDING 1
#endif

static const char* names[] = {"tea", "co" "ffee"};
long total = \
    7;

static int clamp(int value) { return MAX(value, 0); }

long gross(const int* prices, int count) {
  int unused = count * 3;
  int verbose = 0;
  for (int i = 0; i < count; i++) {
    if (verbose) total = -1;
    if (prices[i] > 100) total += WITH_VAT(clamp(prices[i]));
  }
  return total + *names[count & 1];
  total = 0;
}
