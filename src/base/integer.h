// Exact integer arithmetic at any width from 1 to 128 bits, for constant folding.
//
// A value is a u128 in normal form: extended from its width to 128 bits, with zeros when unsigned and with the sign
// when signed. Casting a signed one to i128 gives its mathematical value. Operations take and return normal form.
#pragma once

#include "base/common.h"

namespace quern {

// `width` is 1 to 64.
constexpr u64 low_mask64(unsigned width) { return ~u64{0} >> (64 - width); }
constexpr u64 zero_extend64(u64 value, unsigned width) { return value & low_mask64(width); }
constexpr i64 sign_extend64(u64 value, unsigned width) {
  return static_cast<i64>(value << (64 - width)) >> (64 - width);
}

constexpr i64 wrapping_add(i64 a, i64 b) { return static_cast<u64>(a) + static_cast<u64>(b); }
constexpr i64 wrapping_multiply(i64 a, i64 b) { return static_cast<u64>(a) * static_cast<u64>(b); }
constexpr i64 wrapping_negate(i64 value) { return -static_cast<u64>(value); }

// `width` is 1 to 128.
constexpr u128 low_mask(unsigned width) { return width <= 64 ? low_mask64(width) : ~u128{0} >> (128 - width); }
constexpr u128 zero_extend(u128 value, unsigned width) { return value & low_mask(width); }
constexpr i128 sign_extend(u128 value, unsigned width) {
  if (width <= 64) return sign_extend64(static_cast<u64>(value), width);
  return static_cast<i128>(value << (128 - width)) >> (128 - width);
}

constexpr u64 high_half(u128 value) { return static_cast<u64>(value >> 64); }
constexpr u128 join_halves(u64 high, u64 low) { return u128{high} << 64 | low; }

// The number of bits up to and including the highest set one; 0 for zero.
constexpr unsigned significant_bits(u128 value) {
  return high_half(value) ? 128 - std::countl_zero(high_half(value)) : 64 - std::countl_zero(static_cast<u64>(value));
}
// Both counts are `width` for zero.
constexpr unsigned count_leading_zeros(u128 value, unsigned width) {
  return width - significant_bits(zero_extend(value, width));
}
constexpr unsigned count_trailing_zeros(u128 value, unsigned width) {
  return zero_extend(value, width) == 0 ? width : significant_bits(value & -value) - 1;
}
constexpr unsigned count_ones(u128 value, unsigned width) {
  value = zero_extend(value, width);
  return std::popcount(high_half(value)) + std::popcount(static_cast<u64>(value));
}
// `width` is a multiple of 8. The result is zero-extended.
constexpr u128 swap_bytes(u128 value, unsigned width) {
  return join_halves(__builtin_bswap64(static_cast<u64>(value)), __builtin_bswap64(high_half(value))) >> (128 - width);
}

// The wrapped result, and whether it differs from the mathematical one (for unsigned formats too).
struct IntegerResult {
  u128 value;
  bool overflow;
};

// A width and a signedness, and the arithmetic that they define: `IntegerFormat{32, true}.add(a, b)`.
struct IntegerFormat {
  unsigned width;
  bool is_signed;

  // Truncates any bit pattern to this format's normal form. It is also C's conversion between integer types.
  constexpr u128 wrap(u128 value) const {
    return is_signed ? static_cast<u128>(sign_extend(value, width)) : zero_extend(value, width);
  }
  constexpr u128 max() const { return low_mask(width) >> (is_signed ? 1 : 0); }
  constexpr u128 min() const { return is_signed ? ~max() : 0; }
  constexpr bool is_negative(u128 value) const { return is_signed && static_cast<i128>(value) < 0; }
  constexpr u128 magnitude(u128 value) const { return is_negative(value) ? -value : value; }
  constexpr bool less(u128 a, u128 b) const { return is_signed ? static_cast<i128>(a) < static_cast<i128>(b) : a < b; }

  // Converts a value of format `from`.
  constexpr IntegerResult convert(u128 value, IntegerFormat from) const {
    const u128 wrapped = wrap(value);
    return {wrapped, wrapped != value || is_negative(wrapped) != from.is_negative(value)};
  }

  constexpr IntegerResult add(u128 a, u128 b) const {
    const u128 sum = a + b;
    return finish(sum, width == 128 && (is_signed ? is_negative((a ^ sum) & (b ^ sum)) : sum < a));
  }
  constexpr IntegerResult subtract(u128 a, u128 b) const {
    const u128 difference = a - b;
    return finish(difference, width == 128 && (is_signed ? is_negative((a ^ b) & (a ^ difference)) : a < b));
  }
  constexpr IntegerResult negate(u128 a) const { return subtract(0, a); }
  constexpr IntegerResult multiply(u128 a, u128 b) const {
    if (width <= 64) return finish(a * b, false);
    u128 size = 0;
    const bool too_wide = __builtin_mul_overflow(magnitude(a), magnitude(b), &size);
    return {wrap(a * b), too_wide || size > (is_negative(a ^ b) ? magnitude(min()) : max())};
  }

  // Division truncates towards zero, and `b` is not zero. Both report overflow for min() / -1.
  constexpr IntegerResult divide(u128 a, u128 b) const {
    const u128 size = divide_magnitudes(magnitude(a), magnitude(b));
    return {wrap(is_negative(a ^ b) ? -size : size), is_signed && a == min() && b == ~u128{0}};
  }
  constexpr IntegerResult remainder(u128 a, u128 b) const {
    const IntegerResult quotient = divide(a, b);
    return {wrap(a - quotient.value * b), quotient.overflow};
  }

  // A count of `width` or more shifts everything out. Shifting left overflows when a * 2^count does not fit.
  constexpr IntegerResult shift_left(u128 a, unsigned count) const {
    const u128 shifted = count < width ? wrap(a << count) : 0;
    return {shifted, shift_right(shifted, count) != a};
  }
  constexpr u128 shift_right(u128 a, unsigned count) const {
    if (count >= width) return is_negative(a) ? ~u128{0} : 0;
    return is_signed ? static_cast<u128>(static_cast<i128>(a) >> count) : a >> count;
  }
  constexpr u128 rotate_left(u128 a, unsigned count) const {
    count %= width;
    return count == 0 ? a : wrap(a << count | zero_extend(a, width) >> (width - count));
  }
  constexpr u128 complement(u128 a) const { return wrap(~a); }

 private:
  constexpr IntegerResult finish(u128 exact, bool overflow) const {
    const u128 wrapped = wrap(exact);
    return {wrapped, overflow || wrapped != exact};
  }
  static constexpr u128 divide_magnitudes(u128 a, u128 b) {
    return high_half(a | b) == 0 ? static_cast<u64>(a) / static_cast<u64>(b) : a / b;
  }
};

// Decimal digits, with a minus sign if `is_signed` and the value is negative.
std::string to_decimal(u128 value, bool is_signed);

}  // namespace quern
