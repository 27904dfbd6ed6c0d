// Recursions that become loops with a running total, or take copies of themselves.
// LEVELS: -O0 -Os -O2 -O3
// OPTIONS: --opt-verify
#include <limits.h>

#define KEPT __attribute__((noipa))

KEPT int opaque(int x) { return x; }

long fibonacci(int n) { return n < 2 ? n : fibonacci(n - 1) + fibonacci(n - 2); }
unsigned factorial(unsigned n) { return n ? n * factorial(n - 1) : 1; }
int common_bits(const int* p, int n) { return n ? *p & common_bits(p + 1, n - 1) : 0x7ff; }
int chained(int n) { return n ? (chained(n - 1) ^ n * 3) ^ 5 : 9; }
// Two operations, a plain tail call, and results that are not just passed on.
int mixed(int n) {
  if (n == 0) return 1;
  if (n % 5 == 0) return mixed(n - 1);
  if (n % 5 == 1) return 3 + mixed(n - 1);
  if (n % 5 == 2) return 2 * mixed(n - 1);
  if (n % 5 == 3) return 100 - mixed(n - 1);
  const int rest = mixed(n - 1);
  return rest + rest / 2 + n;
}
// In the order of the loop, the sum overflows on the way.
int balanced(const int* p, int n) { return n ? *p + balanced(p + 1, n - 1) : 0; }
// The load must wait for the call.
int counter;
int after_effects(int n) {
  if (n == 0) return counter = 10;
  const int rest = after_effects(n - 1);
  return rest + counter++;
}
int through_frame(const int* outer, int n) {
  const int own = n * 2;
  return n ? *outer + through_frame(&own, n - 1) : *outer;
}
int ackermann(int m, int n) { return m == 0 ? n + 1 : ackermann(m - 1, n == 0 ? 1 : ackermann(m, n - 1)); }

int main(void) {
  const int bits[] = {0x1f7, 0xf3, 0x1fe}, extremes[] = {INT_MAX, 5, -9};
  if (fibonacci(opaque(20)) != 6765 || fibonacci(opaque(1)) != 1) return 1;
  if (factorial(opaque(10)) != 3628800 || factorial(opaque(0)) != 1) return 2;
  if (common_bits(bits, opaque(3)) != 0xf2 || chained(opaque(3)) != (9 ^ 3 ^ 6 ^ 9 ^ 5)) return 3;
  if (mixed(opaque(7)) != 290 || balanced(extremes, opaque(3)) != INT_MAX - 4) return 4;
  if (after_effects(opaque(3)) != 43 || through_frame(bits, opaque(3)) != 0x1f7 + 12) return 5;
  return ackermann(opaque(2), 3) != 9;
}
