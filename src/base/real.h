// Floating-point values in the target's formats, with IEEE 754 arithmetic rounded to nearest, ties to even.
#pragma once

#include "base/integer.h"

namespace quern {

// binary16, binary32, binary64, the x87's 80 bits and binary128.
enum class FloatFormat : u8 { Half, Single, Double, X87, Quad };

enum class RealClass : u8 { Zero, Subnormal, Normal, Infinite, NaN };
enum class RealOrder : u8 { Less, Equal, Greater, Unordered };
enum class Rounding : u8 { NearestEven, NearestAway, TowardZero, Down, Up };

// What rounding did to a result. Operations only ever set these, and parse() may leave `inexact` unset.
struct RealStatus {
  bool inexact = false;
  bool overflow = false;   // A finite value became infinite.
  bool underflow = false;  // A nonzero value became zero.
};

// Bits in the encoding: 16, 32, 64, 80 or 128.
unsigned bit_width(FloatFormat format);
// Bits in the significand, the leading one included.
unsigned precision(FloatFormat format);

class Real {
 public:
  // Positive zero, as a double.
  constexpr Real() = default;

  static Real from_bits(FloatFormat format, u128 bits);
  static Real from_double(double value) { return {FloatFormat::Double, std::bit_cast<u64>(value)}; }
  static Real from_integer(FloatFormat format, u128 value, bool is_signed, RealStatus* status = nullptr);
  static Real zero(FloatFormat format, bool negative = false);
  static Real infinity(FloatFormat format, bool negative = false);
  // Positive. The payload is cut to fit; a signaling NaN with no payload gets one, as with __builtin_nans("").
  static Real nan(FloatFormat format, u128 payload = 0, bool signaling = false);
  // A decimal or hexadecimal (0x) number with optional point and exponent, and no sign, suffix or digit separator.
  // Gives nothing if any of the text is malformed.
  static std::optional<Real> parse(FloatFormat format, std::string_view text, RealStatus* status = nullptr);

  constexpr FloatFormat format() const { return format_; }
  // The encoding, zero-extended.
  constexpr u128 bits() const { return join_halves(high_, low_); }
  constexpr bool is_identical(const Real& other) const { return format_ == other.format_ && bits() == other.bits(); }

  RealClass classify() const;
  bool is_zero() const { return classify() == RealClass::Zero; }
  bool is_nan() const { return classify() == RealClass::NaN; }
  bool is_infinite() const { return classify() == RealClass::Infinite; }
  bool is_finite() const { return classify() < RealClass::Infinite; }
  bool is_signaling() const;
  // The sign bit, of zeros and NaNs too.
  bool is_negative() const;

  Real with_sign(bool negative) const;
  Real abs() const { return with_sign(false); }
  Real operator-() const { return with_sign(!is_negative()); }

  // Operands have the same format. A NaN operand comes back quieted; an invalid operation gives nan().
  Real operator+(const Real& other) const;
  Real operator-(const Real& other) const;
  Real operator*(const Real& other) const;
  Real operator/(const Real& other) const;
  Real sqrt() const;
  Real round_to_integral(Rounding rounding) const;
  // Multiplies by 2^exponent.
  Real scale(int exponent, RealStatus* status = nullptr) const;
  RealOrder compare(const Real& other) const;

  Real convert(FloatFormat format, RealStatus* status = nullptr) const;
  double to_double() const { return std::bit_cast<double>(convert(FloatFormat::Double).low_); }
  // Truncates towards zero. Out of range, it overflows to the nearest limit; a NaN overflows to zero.
  IntegerResult to_integer(IntegerFormat format) const;

  // Decimal text that parse() reads back exactly (after any minus sign), or "inf" or "nan".
  std::string to_string() const;

 private:
  constexpr Real(FloatFormat format, u128 bits)
      : low_(static_cast<u64>(bits)), high_(high_half(bits)), format_(format) {}

  u64 low_ = 0;
  u64 high_ = 0;
  FloatFormat format_ = FloatFormat::Double;
};

}  // namespace quern
