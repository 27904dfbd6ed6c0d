// Invariant arithmetic that a test guards stays behind that test, where it raises no exception.
// OPTIONS: -lm
// LEVELS: -O2
// SKIP-ENGINE: interpreter the flags are not the program's own there
#include <fenv.h>

__attribute__((noipa)) static void scale(double* values, int count, double divisor) {
  for (int i = 0; i < count; ++i) values[i] = divisor != 0 ? values[i] * (1 / divisor) : i;
}

__attribute__((noipa)) static int sum_while_set(const int* flags, int count, double number) {
  int sum = 0;
  for (int i = 0; i < count && flags[i]; ++i) sum += (int)number + (number < 3);
  return sum;
}

int main(void) {
  double values[4] = {0};
  int flags[4] = {0};
  feclearexcept(FE_ALL_EXCEPT);
  scale(values, 4, 0);
  return sum_while_set(flags, 4, __builtin_nan("")) + fetestexcept(FE_DIVBYZERO | FE_INVALID);
}
