// Each type has its own function in libgcc, and that of long double depends on the target.
int main(void) {
  volatile int exponent = -1;
  return __builtin_powif(2, exponent) != 0.5f || __builtin_powi(2, exponent) != 0.5 || __builtin_powil(2, exponent) != 0.5L;
}
