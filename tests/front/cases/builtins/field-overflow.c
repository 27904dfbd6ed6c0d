// The builtins that only test for overflow go by the width of a bit-field.
struct {
  unsigned three : 3;
  int signed_three : 3;
  unsigned long forty : 40;
} fields;

int main(void) {
  volatile int one = 1;
  volatile long large = 1L << 20;
  if (__builtin_add_overflow_p(6, one, fields.three) || !__builtin_add_overflow_p(7, one, fields.three)) return 1;
  if (!__builtin_sub_overflow_p(0, one, fields.three)) return 2;
  if (__builtin_sub_overflow_p(-3, one, fields.signed_three) || !__builtin_add_overflow_p(3, one, fields.signed_three)) return 3;
  if (__builtin_mul_overflow_p(large, large - 1, fields.forty) || !__builtin_mul_overflow_p(large, large, fields.forty)) return 4;
}
