// The neighbour of a number is never that number, though it be subnormal and asked for where a constant would do.
#include <assert.h>

double below_normal = __builtin_nextafter(0x1p-1022, 0);
double above_negative = __builtin_nextafter(-0x1p-1022, 0);
double second = __builtin_nextafter(0x1p-1074, 1);
float single = __builtin_nextafterf(0x1p-126f, 0);
static_assert(__builtin_nextafter(0x1p-1022, 1) == 0x1.0000000000001p-1022);

int main() {
  assert(below_normal == 0x1p-1022 - 0x1p-1074 && above_negative == -below_normal);
  assert(second == 0x1p-1073 && single == 0x1p-126f - 0x1p-149f);
}
