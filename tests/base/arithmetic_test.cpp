// Exact arithmetic, checked against the host's own on edge values and random bit patterns.
#include <gtest/gtest.h>

#include <cmath>
#include <random>

#include "base/real.h"

namespace quern {
namespace {

template <class T>
void check_integers(IntegerFormat format) {
  std::vector<u128> values = {0, 1, 2, 3, 7, format.max(), format.max() - 1, format.min(), format.min() + 1};
  for (unsigned bit = 0; bit < format.width; bit += 3) values.push_back(format.wrap(u128{1} << bit));
  for (std::size_t i = 0, count = values.size(); i < count; ++i) values.push_back(format.wrap(-values[i]));
  for (u128 a : values) {
    for (u128 b : values) {
      T expected = 0;
      const auto same = [&](IntegerResult result, bool overflow) {
        return result.overflow == overflow && result.value == static_cast<u128>(expected);
      };
      ASSERT_TRUE(same(format.add(a, b), __builtin_add_overflow(T(a), T(b), &expected)));
      ASSERT_TRUE(same(format.subtract(a, b), __builtin_sub_overflow(T(a), T(b), &expected)));
      ASSERT_TRUE(same(format.multiply(a, b), __builtin_mul_overflow(T(a), T(b), &expected)));
      if (b == 0 || format.divide(a, b).overflow) continue;
      ASSERT_TRUE(format.divide(a, b).value == static_cast<u128>(T(T(a) / T(b))));
      ASSERT_TRUE(format.remainder(a, b).value == static_cast<u128>(T(T(a) % T(b))));
    }
  }
}

TEST(Integer, AgreesWithTheHost) {
  check_integers<i8>({8, true});
  check_integers<u32>({32, false});
  check_integers<i64>({64, true});
  check_integers<u64>({64, false});
  check_integers<i128>({128, true});
  check_integers<u128>({128, false});
}

TEST(Integer, Edges) {
  const IntegerFormat int32{32, true};
  EXPECT_TRUE(int32.divide(int32.min(), int32.wrap(-1)).overflow);
  EXPECT_TRUE(int32.shift_left(1, 31).overflow);
  EXPECT_FALSE(int32.shift_left(int32.wrap(-1), 31).overflow);
  EXPECT_TRUE((IntegerFormat{128, false}.convert(int32.wrap(-1), int32).overflow));
  EXPECT_EQ(to_decimal(IntegerFormat{128, true}.min(), true), "-170141183460469231731687303715884105728");
  EXPECT_EQ(count_trailing_zeros(0, 24), 24u);
  EXPECT_TRUE(swap_bytes(0x112233, 24) == 0x332211);
}

template <class Host>
Real from_host(FloatFormat format, Host value) {
  u128 bits = 0;
  std::memcpy(&bits, &value, bit_width(format) / 8);
  return Real::from_bits(format, bits);
}

template <class Host>
void check_reals(FloatFormat format, int exponent_range) {
  std::mt19937_64 random(1);
  const auto draw = [&] {
    const int range = random() % 2 ? 70 : exponent_range;
    const long double power = std::ldexp(1.0L, static_cast<int>(random() % (2 * range)) - range - 64);
    const Host digits = static_cast<Host>(static_cast<i64>(random())) + 1 / static_cast<Host>(random() | 1);
    return digits * static_cast<Host>(power);
  };
  const auto same = [](const Real& a, const Real& b) { return a.is_identical(b) || (a.is_nan() && b.is_nan()); };
  for (int i = 0; i < 3000; ++i) {
    const Host x = draw();
    const Host y = draw();
    const Real a = from_host(format, x);
    const Real b = from_host(format, y);
    ASSERT_TRUE(same(a + b, from_host(format, x + y))) << a.to_string() << " " << b.to_string();
    ASSERT_TRUE(same(a - b, from_host(format, x - y)));
    ASSERT_TRUE(same(a * b, from_host(format, x * y)));
    ASSERT_TRUE(same(a / b, from_host(format, x / y)));
    ASSERT_EQ(a.compare(b) == RealOrder::Less, x < y);
    ASSERT_TRUE(same(a.convert(FloatFormat::Single), from_host(FloatFormat::Single, static_cast<float>(x))));
    ASSERT_TRUE(same(a.convert(FloatFormat::X87), from_host(FloatFormat::X87, static_cast<long double>(x))));
    if (a.is_finite()) {
      ASSERT_TRUE(Real::parse(format, a.abs().to_string())->is_identical(a.abs())) << a.to_string();
    }
    const IntegerResult whole = a.to_integer({64, true});
    ASSERT_TRUE(whole.overflow || static_cast<i64>(whole.value) == static_cast<i64>(x));
  }
}

TEST(Real, AgreesWithTheHost) {
  check_reals<float>(FloatFormat::Single, 127);
  check_reals<double>(FloatFormat::Double, 1023);
#ifdef __x86_64__
  check_reals<long double>(FloatFormat::X87, 16383);
  check_reals<__float128>(FloatFormat::Quad, 16383);
#endif
}

TEST(Real, Parsing) {
  RealStatus status;
  EXPECT_TRUE(Real::parse(FloatFormat::Double, "0x1.8p1")->to_double() == 3);
  EXPECT_TRUE(Real::parse(FloatFormat::Double, "4.9e-324")->bits() == 1);
  EXPECT_TRUE(Real::parse(FloatFormat::Half, "65519.99")->bits() == 0x7bff);
  EXPECT_TRUE(Real::parse(FloatFormat::Half, "65520", &status)->is_infinite() && status.overflow);
  EXPECT_TRUE(Real::parse(FloatFormat::X87, "1e-99999999999999999999", &status)->is_zero() && status.underflow);
  EXPECT_TRUE(Real::parse(FloatFormat::Single, "1e99999999999999999999")->is_infinite());
  for (const char* text : {"", ".", "1e", "0x", "1.2.3", "inf", "-1", "1p3"}) {
    EXPECT_FALSE(Real::parse(FloatFormat::Double, text)) << text;
  }
}

TEST(Real, SpecialValues) {
  EXPECT_TRUE(Real::nan(FloatFormat::Single, 5).bits() == 0x7fc00005);
  EXPECT_TRUE(Real::nan(FloatFormat::Single, 0, true).bits() == 0x7fa00000);
  EXPECT_TRUE(Real::nan(FloatFormat::X87).bits() == join_halves(0x7fff, 0xc000000000000000));
  EXPECT_TRUE(Real::from_double(-2.5).round_to_integral(Rounding::Down).to_double() == -3);
  EXPECT_TRUE(Real::from_double(2.5).round_to_integral(Rounding::NearestEven).to_double() == 2);
  EXPECT_TRUE(Real::from_double(2).sqrt().to_double() == std::sqrt(2.0));
  EXPECT_TRUE(Real::from_double(-1).to_integer({32, false}).overflow);
  EXPECT_FALSE(Real::from_double(-0.5).to_integer({32, false}).overflow);
}

}  // namespace
}  // namespace quern
