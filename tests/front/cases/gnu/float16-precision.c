// As with gcc, _Float16 keeps the precision of float until it is cast or stored.
#include <assert.h>

volatile _Float16 big = 2048, one = 1;

int main(void) {
  _Static_assert(sizeof(big + one) == 2 && sizeof -big == 2 && sizeof(big ? one : 1) == 2, "");
  assert(big + one + one == 2050 && -(big + one) == -2049 && (one ? big + one : one) - big == 1);
  assert((_Float16)(big + one) == 2048 && (float)(big + one) == 2049 && big + one > big && one + 2049 == 2050);
  _Float16 stored = big + one;
  const float wide = big + one;
  assert(stored == 2048 && wide == 2049 && (stored += one + one / 2) == 2050);
  const _Complex _Float16 pair = __builtin_complex(big, one);
  assert(__real__(_Complex float)(pair + one) == 2049 && pair + one != pair && (_Complex _Float16)(pair + one) == pair);
  stored = 0.1f16;
  assert(0.1f16 == 0.1f && stored != 0.1f16);
}
