// OPTIONS: -std=c2x -Wall -Wextra -Werror
#include <assert.h>
#include <stdbit.h>

int main(void) {
  const unsigned char byte = 0b1101'0011;
  assert(stdc_leading_zeros(byte) == 0 && stdc_leading_ones(byte) == 2 && stdc_first_leading_zero(byte) == 3);
  assert(stdc_trailing_ones(byte) == 2 && stdc_first_trailing_zero(byte) == 3 && stdc_first_trailing_one(byte) == 1);
  assert(stdc_count_ones(byte) == 5 && stdc_count_zeros(byte) == 3 && stdc_bit_floor(byte) == 128);
  assert(stdc_leading_zeros(0u) == 32 && stdc_trailing_zeros_us(0) == 16 && stdc_first_leading_one(0ul) == 0);
  assert(stdc_bit_ceil(0u) == 1 && stdc_bit_ceil(64u) == 64 && stdc_bit_ceil((1ull << 40) + 1) == 1ull << 41);
  assert(stdc_has_single_bit(8u) && !stdc_has_single_bit(0u) && stdc_bit_width(~0ull) == 64);
  static_assert(sizeof stdc_bit_floor(byte) == 1 && __STDC_ENDIAN_NATIVE__ == __STDC_ENDIAN_LITTLE__);
}
