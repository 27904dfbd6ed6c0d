// The overflow builtins with operands and results of unlike types, against wider arithmetic.
#include "../check.h"

#define TRY(name, op, A, B, R)                                    \
  {                                                               \
    R result;                                                     \
    const __int128 exact = (__int128)(A)a op(__int128)(B) b;      \
    CHECK(__builtin_##name##_overflow((A)a, (B)b, &result) == ((R)exact != exact) && result == (R)exact); \
  }
#define ALL(A, B, R) TRY(add, +, A, B, R) TRY(sub, -, A, B, R) TRY(mul, *, A, B, R)

int main(void) {
  static const long values[] = {0, 1, -1, 127, -128, 255, 1L << 31, -(1L << 31), __LONG_MAX__, -__LONG_MAX__ - 1};
  for (int i = 0; i < 100; ++i) {
    const long a = values[i / 10], b = values[i % 10];
    ALL(int, int, int) ALL(long, long, long) ALL(unsigned, unsigned, unsigned) ALL(int, unsigned, signed char)
    ALL(long, unsigned long, long) ALL(long, int, unsigned long) ALL(signed char, long, unsigned short)
  }
  unsigned __int128 wide;
  CHECK(__builtin_add_overflow((__int128)-2, (unsigned __int128)1, &wide) && wide == (unsigned __int128)-1);
  CHECK(!__builtin_mul_overflow((__int128)-2, (__int128)-3, &wide) && wide == 6);
}
