// MPFR works to more bits than any format has, rounding towards zero; a last digit then stands for whatever was cut
// off, so that Real::parse rounds as it would the exact result.
#include "front/eval/math.h"

#include <mpfr.h>

namespace quern::eval {
namespace {

using Unary = int (*)(mpfr_ptr, mpfr_srcptr, mpfr_rnd_t);
using Binary = int (*)(mpfr_ptr, mpfr_srcptr, mpfr_srcptr, mpfr_rnd_t);
using Ternary = int (*)(mpfr_ptr, mpfr_srcptr, mpfr_srcptr, mpfr_srcptr, mpfr_rnd_t);

int exponent_of(mpfr_ptr result, mpfr_srcptr x, mpfr_rnd_t rounding) {
  if (mpfr_zero_p(x)) return mpfr_set_inf(result, -1), 0;
  return mpfr_set_si(result, mpfr_get_exp(x) - 1, rounding);
}

int neighbour_of(mpfr_ptr result, mpfr_srcptr x, mpfr_srcptr direction, mpfr_rnd_t rounding) {
  mpfr_set_prec(result, mpfr_get_prec(x));
  mpfr_set(result, mpfr_equal_p(x, direction) ? direction : x, rounding);
  mpfr_nexttoward(result, direction);
  return 0;
}

struct Row {
  Builtin function;
  Unary unary;
  Binary binary = nullptr;
  Ternary ternary = nullptr;
};

constexpr Row kRows[] = {
    {Builtin::Acos, mpfr_acos},
    {Builtin::Acosh, mpfr_acosh},
    {Builtin::Asin, mpfr_asin},
    {Builtin::Asinh, mpfr_asinh},
    {Builtin::Atan, mpfr_atan},
    {Builtin::Atanh, mpfr_atanh},
    {Builtin::Cbrt, mpfr_cbrt},
    {Builtin::Cos, mpfr_cos},
    {Builtin::Cosh, mpfr_cosh},
    {Builtin::Erf, mpfr_erf},
    {Builtin::Erfc, mpfr_erfc},
    {Builtin::Exp, mpfr_exp},
    {Builtin::Exp10, mpfr_exp10},
    {Builtin::Exp2, mpfr_exp2},
    {Builtin::Expm1, mpfr_expm1},
    {Builtin::Ilogb, exponent_of},
    {Builtin::Log, mpfr_log},
    {Builtin::Log10, mpfr_log10},
    {Builtin::Log1p, mpfr_log1p},
    {Builtin::Log2, mpfr_log2},
    {Builtin::Logb, exponent_of},
    {Builtin::Sin, mpfr_sin},
    {Builtin::Sinh, mpfr_sinh},
    {Builtin::Sqrt, mpfr_sqrt},
    {Builtin::Tan, mpfr_tan},
    {Builtin::Tanh, mpfr_tanh},
    {Builtin::Tgamma, mpfr_gamma},
    {Builtin::Atan2, nullptr, mpfr_atan2},
    {Builtin::Drem, nullptr, mpfr_remainder},
    {Builtin::Fdim, nullptr, mpfr_dim},
    {Builtin::Fmax, nullptr, mpfr_max},
    {Builtin::Fmin, nullptr, mpfr_min},
    {Builtin::Fmod, nullptr, mpfr_fmod},
    {Builtin::Hypot, nullptr, mpfr_hypot},
    {Builtin::Nextafter, nullptr, neighbour_of},
    {Builtin::Pow, nullptr, mpfr_pow},
    {Builtin::Remainder, nullptr, mpfr_remainder},
    {Builtin::Fma, nullptr, nullptr, mpfr_fma},
};

class Number {
 public:
  explicit Number(unsigned bits) { mpfr_init2(number_, bits); }
  explicit Number(const Real& value) : Number(precision(value.format())) {
    mpfr_set_str(number_, value.convert(FloatFormat::Quad).to_string().c_str(), 10, MPFR_RNDN);
  }
  Number(const Number&) = delete;
  Number& operator=(const Number&) = delete;
  ~Number() { mpfr_clear(number_); }

  mpfr_ptr get() { return number_; }

 private:
  mpfr_t number_;
};

}  // namespace

std::optional<Real> fold_math(Builtin function, std::span<const Real> args) {
  constexpr unsigned kHexDigits = 32;
  const Row* row =
      std::find_if(std::begin(kRows), std::end(kRows), [&](const Row& r) { return r.function == function; });
  if (row == std::end(kRows) || !std::all_of(args.begin(), args.end(), [](const Real& x) { return x.is_finite(); }))
    return std::nullopt;

  Number first(args.front());
  Number second(args[args.size() / 2]);
  Number third(args.back());
  Number result(kHexDigits * 4 - 3);  // as many bits as the digits are sure to hold
  const bool is_inexact = row->unary    ? row->unary(result.get(), first.get(), MPFR_RNDZ)
                          : row->binary ? row->binary(result.get(), first.get(), second.get(), MPFR_RNDZ)
                                        : row->ternary(result.get(), first.get(), second.get(), third.get(), MPFR_RNDZ);
  mpfr_free_cache2(MPFR_FREE_LOCAL_CACHE);
  const FloatFormat format = args.front().format();
  const bool is_negative = mpfr_signbit(result.get());
  if (mpfr_zero_p(result.get()) && !is_inexact) return Real::zero(format, is_negative);
  if (!mpfr_regular_p(result.get())) return std::nullopt;

  char digits[kHexDigits + 2];
  mpfr_exp_t exponent = 0;
  mpfr_get_str(digits, &exponent, 16, kHexDigits, result.get(), MPFR_RNDZ);
  const std::string text =
      "0x0." + std::string(digits + is_negative) + (is_inexact ? "1p" : "p") + std::to_string(exponent * 4);
  RealStatus status;
  const std::optional<Real> rounded = Real::parse(format, text, &status);
  if (!rounded || status.overflow || status.underflow) return std::nullopt;
  const Real value = rounded->with_sign(is_negative);
  // MPFR has no subnormal numbers, so among those its step is too short to leave the start.
  if (function == Builtin::Nextafter && value.is_identical(args[0]) && !value.is_identical(args[1]))
    return std::nullopt;
  return value;
}

}  // namespace quern::eval
