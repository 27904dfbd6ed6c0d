// Division by a constant agrees with division by the same number in a variable.
#include "check.h"

static const unsigned long kSamples[] = {0, 1, 2, 6, 7, 99, 641, 0x7ffffffe, 0x7fffffff, 0x80000001, 0xfffffffe,
                                         0x123456789abcdef, 0x7fffffffffffffff, 0x8000000000000001, -8ul, -7ul, -1ul};

#define BY(type, constant)                                           \
  for (unsigned i = 0; i < sizeof kSamples / sizeof *kSamples; i++) { \
    volatile type divisor = (type)(constant);                        \
    type value = (type)kSamples[i];                                  \
    CHECK(value / (type)(constant) == value / divisor);              \
    CHECK(value % (type)(constant) == value % divisor);              \
  }
#define ALL(constant) BY(int, constant) BY(unsigned, constant) BY(long, constant) BY(unsigned long, constant)

int main(void) {
  ALL(1) ALL(2) ALL(3) ALL(5) ALL(7) ALL(8) ALL(10) ALL(14) ALL(641) ALL(1000000007) ALL(0x7fffffff) ALL(0x80000000)
  ALL(-1) ALL(-2) ALL(-3) ALL(-7) ALL(-16) ALL(0x7fffffffffffffff) ALL(0x100000001)
  BY(long, 0x8000000000000000) BY(unsigned long, 0x8000000000000000)
}
