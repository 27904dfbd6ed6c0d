// Real's arithmetic. The host's hardware does float and double. For the other formats MPFR computes 126 bits, rounded
// to odd, and encode() rounds once more; that equals rounding the exact result, and it handles subnormals without
// touching MPFR's global exponent range.
#include "base/real.h"

#include <mpfr.h>

#include <charconv>

#include "base/format.h"

namespace quern {
namespace {

struct Encoding {
  unsigned width;
  unsigned precision;
  unsigned exponent_bits;

  // The x87 stores the leading one that the other formats imply.
  constexpr unsigned stored_bits() const { return width - 1 - exponent_bits; }
  constexpr u128 leading_one() const { return u128{1} << (precision - 1); }
  constexpr u128 quiet_bit() const { return leading_one() >> 1; }
  constexpr u128 sign_bit() const { return u128{1} << (width - 1); }
  constexpr i64 special_exponent() const { return (i64{1} << exponent_bits) - 1; }
  // The weight, as a power of two, of the smallest subnormal.
  constexpr i64 least_exponent() const { return 2 - special_exponent() / 2 - static_cast<i64>(precision); }

  constexpr i64 exponent_field(u128 bits) const { return static_cast<i64>(bits >> stored_bits()) & special_exponent(); }
  constexpr u128 fraction(u128 bits) const { return bits & (leading_one() - 1); }
  constexpr u128 assemble(bool negative, i64 exponent, u128 significand) const {
    return (negative ? sign_bit() : 0) | static_cast<u128>(exponent) << stored_bits() |
           zero_extend(significand, stored_bits());
  }
};

constexpr Encoding kEncodings[] = {{16, 11, 5}, {32, 24, 8}, {64, 53, 11}, {80, 64, 15}, {128, 113, 15}};

constexpr const Encoding& encoding_of(FloatFormat format) { return kEncodings[static_cast<u8>(format)]; }

// significand * 2^exponent.
struct Finite {
  bool negative;
  u128 significand;
  i64 exponent;
};

Finite decode(const Real& value) {
  const Encoding& encoding = encoding_of(value.format());
  const i64 field = encoding.exponent_field(value.bits());
  const u128 stored = zero_extend(value.bits(), encoding.stored_bits());
  if (field == 0) return {value.is_negative(), stored, encoding.least_exponent()};
  return {value.is_negative(), stored | encoding.leading_one(), encoding.least_exponent() + field - 1};
}

// Drops the lowest `count` bits, of which there is at least one.
u128 round_off(const Finite& value, i64 count, Rounding rounding, bool& inexact) {
  const u128 kept = count < 128 ? value.significand >> count : 0;
  const bool half = count <= 128 && (value.significand >> (count - 1) & 1);
  const bool below_half = count > 1 && zero_extend(value.significand, std::min<i64>(count - 1, 128)) != 0;
  inexact = half || below_half;
  switch (rounding) {
  case Rounding::NearestEven: return kept + (half && (below_half || (kept & 1)));
  case Rounding::NearestAway: return kept + half;
  case Rounding::TowardZero: return kept;
  case Rounding::Down: return kept + (inexact && value.negative);
  case Rounding::Up: return kept + (inexact && !value.negative);
  }
  QUERN_UNREACHABLE("rounding");
}

Real encode(FloatFormat format, Finite value, RealStatus* status) {
  if (value.significand == 0) return Real::zero(format, value.negative);
  const Encoding& encoding = encoding_of(format);
  const i64 excess = static_cast<i64>(significant_bits(value.significand)) - encoding.precision;
  const i64 shift = std::max(excess, encoding.least_exponent() - value.exponent);
  bool inexact = false;
  u128 significand = shift > 0 ? round_off(value, shift, Rounding::NearestEven, inexact) : value.significand << -shift;
  i64 field = value.exponent + shift - encoding.least_exponent() + 1;
  if (significand >> encoding.precision) {
    significand >>= 1;
    ++field;
  }
  if (significand < encoding.leading_one()) field = 0;
  const bool overflow = field >= encoding.special_exponent();
  if (status) {
    status->inexact |= inexact || overflow;
    status->overflow |= overflow;
    status->underflow |= significand == 0;
  }
  if (overflow) return Real::infinity(format, value.negative);
  return Real::from_bits(format, encoding.assemble(value.negative, field, significand));
}

Real quieted(const Real& nan) {
  return Real::from_bits(nan.format(), nan.bits() | encoding_of(nan.format()).quiet_bit());
}

// An MPFR number with room for any format and more than two guard bits.
class Wide {
 public:
  Wide() { mpfr_init2(number_, kPrecision); }
  // `value` is not a NaN.
  explicit Wide(const Real& value) : Wide() {
    if (value.is_infinite()) {
      mpfr_set_inf(number_, 1);
    } else {
      const Finite finite = decode(value);
      mpfr_set_ui_2exp(number_, high_half(finite.significand), 64, MPFR_RNDZ);
      mpfr_add_ui(number_, number_, static_cast<u64>(finite.significand), MPFR_RNDZ);
      mpfr_mul_2si(number_, number_, finite.exponent, MPFR_RNDZ);
    }
    if (value.is_negative()) mpfr_neg(number_, number_, MPFR_RNDZ);
  }
  Wide(const Wide&) = delete;
  Wide& operator=(const Wide&) = delete;
  ~Wide() { mpfr_clear(number_); }

  mpfr_ptr get() { return number_; }

  // The number was rounded towards zero, with MPFR's ternary result `error`. Consumes it.
  Real take(FloatFormat format, int error, RealStatus* status) {
    const bool negative = mpfr_signbit(number_);
    if (mpfr_nan_p(number_)) return Real::nan(format);
    if (mpfr_inf_p(number_)) return Real::infinity(format, negative);
    const u128 sticky = error != 0;
    if (mpfr_zero_p(number_)) return encode(format, {negative, sticky, mpfr_get_emin()}, status);
    const i64 exponent = mpfr_get_exp(number_);
    mpfr_abs(number_, number_, MPFR_RNDZ);
    mpfr_set_exp(number_, kPrecision - 64);
    const u64 high = mpfr_get_ui(number_, MPFR_RNDZ);
    mpfr_sub_ui(number_, number_, high, MPFR_RNDZ);
    mpfr_mul_2ui(number_, number_, 64, MPFR_RNDZ);
    const u128 significand = join_halves(high, mpfr_get_ui(number_, MPFR_RNDZ));
    return encode(format, {negative, significand | sticky, exponent - kPrecision}, status);
  }

 private:
  static constexpr int kPrecision = 126;
  mpfr_t number_;
};

using WideOperation = int (*)(mpfr_ptr, mpfr_srcptr, mpfr_srcptr, mpfr_rnd_t);

template <class HardwareOperation>
Real compute(const Real& a, const Real& b, HardwareOperation hardware, WideOperation wide) {
  const FloatFormat format = a.format();
  QUERN_ASSERT(format == b.format());
  if (a.is_nan()) return quieted(a);
  if (b.is_nan()) return quieted(b);
  if (format <= FloatFormat::Double) {
    // A double has more than twice the precision of the narrower formats, so rounding twice does no harm.
    const Real result = Real::from_double(hardware(a.to_double(), b.to_double()));
    return result.is_nan() ? Real::nan(format) : result.convert(format);
  }
  Wide result;
  const int error = wide(result.get(), Wide(a).get(), Wide(b).get(), MPFR_RNDZ);
  return result.take(format, error, nullptr);
}

bool is_well_formed(std::string_view text, bool is_hex) {
  std::size_t at = 0;
  const auto skip_digits = [&](bool hex) {
    const std::size_t start = at;
    at = std::min(text.find_first_not_of(hex ? "0123456789abcdefABCDEF" : "0123456789", at), text.size());
    return at > start;
  };
  const auto accept = [&](char one, char other) {
    return at < text.size() && (text[at] == one || text[at] == other) && ++at;
  };
  bool has_digits = skip_digits(is_hex);
  if (accept('.', '.')) has_digits |= skip_digits(is_hex);
  if (is_hex ? accept('p', 'P') : accept('e', 'E')) {
    accept('+', '-');
    has_digits &= skip_digits(false);
  }
  return has_digits && at == text.size();
}

// Gives nothing when the value is out of range.
template <class Host, class Bits>
std::optional<Real> parse_on_host(FloatFormat format, std::string_view text) {
  Host value = 0;
  if (std::from_chars(text.data(), text.data() + text.size(), value).ec != std::errc()) return std::nullopt;
  return Real::from_bits(format, std::bit_cast<Bits>(value));
}

}  // namespace

unsigned bit_width(FloatFormat format) { return encoding_of(format).width; }
unsigned precision(FloatFormat format) { return encoding_of(format).precision; }

Real Real::from_bits(FloatFormat format, u128 bits) { return {format, zero_extend(bits, bit_width(format))}; }

Real Real::from_integer(FloatFormat format, u128 value, bool is_signed, RealStatus* status) {
  const IntegerFormat from{128, is_signed};
  return encode(format, {from.is_negative(value), from.magnitude(value), 0}, status);
}

Real Real::zero(FloatFormat format, bool negative) { return {format, encoding_of(format).assemble(negative, 0, 0)}; }

Real Real::infinity(FloatFormat format, bool negative) {
  const Encoding& encoding = encoding_of(format);
  return {format, encoding.assemble(negative, encoding.special_exponent(), encoding.leading_one())};
}

Real Real::nan(FloatFormat format, u128 payload, bool signaling) {
  const u128 quiet_bit = encoding_of(format).quiet_bit();
  payload &= quiet_bit - 1;
  if (signaling && payload == 0) payload = quiet_bit >> 1;
  return {format, infinity(format).bits() | (signaling ? 0 : quiet_bit) | payload};
}

std::optional<Real> Real::parse(FloatFormat format, std::string_view text, RealStatus* status) {
  const bool is_hex = text.starts_with("0x") || text.starts_with("0X");
  if (!is_well_formed(text.substr(is_hex ? 2 : 0), is_hex)) return std::nullopt;
  if (!is_hex && (format == FloatFormat::Single || format == FloatFormat::Double)) {
    const std::optional<Real> value = format == FloatFormat::Single ? parse_on_host<float, u32>(format, text)
                                                                    : parse_on_host<double, u64>(format, text);
    if (value) return value;
  }
  Wide wide;
  const int error = mpfr_strtofr(wide.get(), std::string(text).c_str(), nullptr, is_hex ? 16 : 10, MPFR_RNDZ);
  return wide.take(format, error, status);
}

RealClass Real::classify() const {
  const Encoding& encoding = encoding_of(format_);
  const i64 field = encoding.exponent_field(bits());
  if (field == encoding.special_exponent()) return encoding.fraction(bits()) ? RealClass::NaN : RealClass::Infinite;
  if (field != 0) return RealClass::Normal;
  return zero_extend(bits(), encoding.stored_bits()) ? RealClass::Subnormal : RealClass::Zero;
}

bool Real::is_signaling() const { return is_nan() && !(bits() & encoding_of(format_).quiet_bit()); }

bool Real::is_negative() const { return bits() & encoding_of(format_).sign_bit(); }

Real Real::with_sign(bool negative) const {
  const u128 sign_bit = encoding_of(format_).sign_bit();
  return {format_, negative ? bits() | sign_bit : bits() & ~sign_bit};
}

Real Real::operator+(const Real& other) const {
  return compute(
      *this, other, [](double a, double b) { return a + b; }, mpfr_add);
}
Real Real::operator-(const Real& other) const {
  return compute(
      *this, other, [](double a, double b) { return a - b; }, mpfr_sub);
}
Real Real::operator*(const Real& other) const {
  return compute(
      *this, other, [](double a, double b) { return a * b; }, mpfr_mul);
}
Real Real::operator/(const Real& other) const {
  return compute(
      *this, other, [](double a, double b) { return a / b; }, mpfr_div);
}

Real Real::sqrt() const {
  if (is_nan()) return quieted(*this);
  Wide wide(*this);
  const int error = mpfr_sqrt(wide.get(), wide.get(), MPFR_RNDZ);
  return wide.take(format_, error, nullptr);
}

Real Real::round_to_integral(Rounding rounding) const {
  if (!is_finite()) return is_nan() ? quieted(*this) : *this;
  const Finite value = decode(*this);
  if (value.exponent >= 0) return *this;
  bool inexact = false;
  return encode(format_, {value.negative, round_off(value, -value.exponent, rounding, inexact), 0}, nullptr);
}

Real Real::scale(int exponent, RealStatus* status) const {
  if (!is_finite()) return is_nan() ? quieted(*this) : *this;
  Finite value = decode(*this);
  value.exponent += exponent;
  return encode(format_, value, status);
}

RealOrder Real::compare(const Real& other) const {
  QUERN_ASSERT(format_ == other.format_);
  if (is_nan() || other.is_nan()) return RealOrder::Unordered;
  const auto rank = [](const Real& value) {
    const i128 size = static_cast<i128>(value.abs().bits());
    return value.is_negative() ? -size : size;
  };
  const i128 a = rank(*this);
  const i128 b = rank(other);
  return a < b ? RealOrder::Less : a == b ? RealOrder::Equal : RealOrder::Greater;
}

Real Real::convert(FloatFormat format, RealStatus* status) const {
  if (format == format_) return *this;
  if (is_infinite()) return infinity(format, is_negative());
  if (!is_nan()) return encode(format, decode(*this), status);
  // As in hardware, the payload keeps its top bits.
  const u128 payload = encoding_of(format_).fraction(bits()) << (129 - precision(format_)) >> (129 - precision(format));
  return nan(format, payload).with_sign(is_negative());
}

IntegerResult Real::to_integer(IntegerFormat format) const {
  if (is_nan()) return {0, true};
  const u128 limit = is_negative() ? format.min() : format.max();
  if (is_infinite()) return {limit, true};
  const Finite value = decode(*this);
  if (significant_bits(value.significand) + value.exponent > 128) return {limit, true};
  bool inexact = false;
  const u128 size = value.exponent < 0 ? round_off(value, -value.exponent, Rounding::TowardZero, inexact)
                                       : value.significand << value.exponent;
  if (size > format.magnitude(limit)) return {limit, true};
  return {value.negative ? -size : size, false};
}

std::string Real::to_string() const {
  if (is_negative()) return "-" + abs().to_string();
  if (!is_finite()) return is_nan() ? "nan" : "inf";
  if (format_ == FloatFormat::Single) return quern::format("{}", std::bit_cast<float>(static_cast<u32>(low_)));
  if (format_ <= FloatFormat::Double || is_zero()) return quern::format("{}", to_double());
  char digits[48];
  mpfr_exp_t exponent = 0;
  mpfr_get_str(digits, &exponent, 10, mpfr_get_str_ndigits(10, precision(format_)), Wide(*this).get(), MPFR_RNDN);
  std::string_view fraction(digits + 1);
  while (fraction.size() > 1 && fraction.back() == '0') fraction.remove_suffix(1);
  return quern::format("{}.{}e{:+}", digits[0], fraction, exponent - 1);
}

}  // namespace quern
