// Promotions and conversions give the same results in constants and at run time.
#include "../../../lower/cases/check.h"

#define BOTH(type_a, a, op, type_b, b, expected)                 \
  do {                                                           \
    static const long double folded = (type_a)(a) op (type_b)(b); \
    volatile type_a left = a;                                    \
    volatile type_b right = b;                                   \
    CHECK(folded == (expected) && (left op right) == (expected)); \
  } while (0)

int main(void) {
  BOTH(int, -1, <, unsigned, 1, 0);
  BOTH(long, -1, <, unsigned, 1, 1);
  BOTH(unsigned char, 200, +, unsigned char, 100, 300);
  BOTH(unsigned short, 1, -, unsigned short, 2, -1);
  BOTH(int, -7, /, int, 2, -3);
  BOTH(int, -7, %, long, 2, -1);
  BOTH(int, -8, >>, unsigned long, 1, -4);
  BOTH(unsigned, 1, -, int, 2, 4294967295);
  BOTH(float, 16777216, +, int, 1, 16777216);
  BOTH(unsigned long, -1, +, double, 0, 18446744073709551616.0);
  BOTH(_Bool, 0.25, +, _Bool, 256, 2);

  unsigned char byte = 250;
  byte += 10;
  int whole = 7;
  whole *= 0.5;
  _Bool flag = 1;
  flag++;
  CHECK(byte == 4 && whole == 3 && flag == 1 && (byte = 257) == 1);
}
