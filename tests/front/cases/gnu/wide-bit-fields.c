// As with gcc, arithmetic on a bit-field wider than int is done at the field's width.
#include <assert.h>

struct {
  unsigned long a : 40, b : 33;
  long c : 35;
  unsigned __int128 d : 70, e : 50;
} s = {0xffffffffff, 1, -1, 1, 1};

int main(void) {
  assert(s.a + 1 == 0 && s.a + 1ul == 0x10000000000 && (unsigned long)s.a + 1 == 0x10000000000);
  assert(s.a << 8 == 0xffffffff00 && -s.b == 0x1ffffffff && ~s.a == 0 && s.a * s.a == 1);
  // The wider type decides, and of equal ones the unsigned.
  assert(s.a == -1 && s.a > -1L && s.a == s.c && s.b > s.c && s.b - s.a == 2 && s.a / -1 == 1);
  assert((s.b ? s.a : 0) + 1 == 0 && (0, s.a | 1) + 1 == 0 && ({ +s.a; }) + 1 == 0 && (s.a ?: 1) + 1 == 0);
  assert((unsigned long)(s.a | 1) + 1 == 0x10000000000 && s.a + 1.0 == 0x1p40);
  assert(s.d << 69 << 1 == 0 && s.d << 69 != 0 && sizeof(s.e + 0) == 8 && -s.e == 0x3ffffffffffff);
  int quotient = -1;
  assert((quotient /= s.a) == 1 && (s.c %= s.a) == 0 && (s.a /= -1) == 1 && (s.a = -1) + 1 == 0);
}
