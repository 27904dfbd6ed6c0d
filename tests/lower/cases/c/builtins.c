// Builtins whose operands are known only at run time.
#include "../check.h"

static void* buffer[5];
__attribute__((noinline)) static void leave(void) { __builtin_longjmp(buffer, 1); }

struct Pair { double d; long l; };
static double sum(int count, ...) {
  __builtin_va_list list, copy;
  __builtin_va_start(list, count);
  __builtin_va_copy(copy, list);
  double total = 0;
  while (count--) {
    struct Pair pair = __builtin_va_arg(copy, struct Pair);
    total += pair.d + pair.l + __builtin_va_arg(copy, long double) + __real__ __builtin_va_arg(copy, _Complex float);
  }
  return total;
}

int main(void) {
  volatile int zero = 0, forty = 40;
  CHECK(__builtin_ffs(zero) == 0 && __builtin_ffsl(forty) == 4 && __builtin_parity(forty) == 0);
  CHECK(__builtin_clrsb(zero) == 31 && __builtin_clrsb(-forty) == 25 && __builtin_clzl(forty) == 58);
  volatile long double negative = -0.0L;
  CHECK(__builtin_signbit(negative) && __builtin_copysignl(2, negative) == -2 && __builtin_copysignf(-3, forty) == 3);
  CHECK(__builtin_abs(-forty) == 40 && __builtin_expect(forty, 0) == 40);
  struct Pair pair = {0.5, 2};
  CHECK(sum(2, pair, 1.0L, (_Complex float)4, pair, 1.0L, (_Complex float)4) == 15);
  if (__builtin_setjmp(buffer) == 0) {
    leave();
    return 1;
  }
}
