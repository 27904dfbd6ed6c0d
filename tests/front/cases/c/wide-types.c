// x87 long double, _Float128 and __int128 keep all their bits through calls and conversions.
#include "../../../lower/cases/check.h"

typedef unsigned __int128 u128;

__attribute__((noinline)) static long double sum(int pad, long double a, long double b) { return pad + a + b; }
__attribute__((noinline)) static u128 product(long a, long b, long c, long d, long e, u128 x, u128 y) {
  return x * y + a + b + c + d + e;
}

int main(void) {
  _Static_assert(sizeof(long double) == 16 && _Alignof(__int128) == 16 && sizeof(__uint128_t) == 16, "");
  CHECK(sum(0, 0x1p63L, 1) - 0x1p63L == 1 && (unsigned long)sum(1, 0x1p63L, 2) == (1UL << 63) + 3);
  CHECK((int)sum(0, -2.75L, 0) == -2 && sum(0, 1e4000L, 0) > 1e308);

  u128 square = product(0, 0, 0, 0, 1, -1UL, -1UL);
  CHECK(square >> 64 == -2UL && (unsigned long)square == 2 && square / -1UL == -1UL && square % -1UL == 1);
  volatile __int128 negative = -((__int128)1 << 100);
  CHECK(negative >> 99 == -2 && negative < 0 && (double)negative == -0x1p100 && (__int128)-0x1p100L == negative);

  volatile _Float128 fine = 1;
  fine += 0x1p-112f128;
  CHECK(fine > 1 && (double)fine == 1 && ((long double)fine == 1) == (__LDBL_MANT_DIG__ < 113));
}
