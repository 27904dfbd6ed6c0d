// MPFR works to more bits than any format has, rounding towards zero; a last digit then stands for whatever was cut
// off, so that Real::parse rounds as it would the exact result.
#include "front/eval/math.h"

#include <mpfr.h>

namespace quern::eval {
namespace {

using Unary = int (*)(mpfr_ptr, mpfr_srcptr, mpfr_rnd_t);
using Binary = int (*)(mpfr_ptr, mpfr_srcptr, mpfr_srcptr, mpfr_rnd_t);

struct Row {
  Builtin function;
  Unary unary;
  Binary binary = nullptr;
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
    {Builtin::Exp, mpfr_exp},
    {Builtin::Exp10, mpfr_exp10},
    {Builtin::Exp2, mpfr_exp2},
    {Builtin::Expm1, mpfr_expm1},
    {Builtin::Log, mpfr_log},
    {Builtin::Log10, mpfr_log10},
    {Builtin::Log1p, mpfr_log1p},
    {Builtin::Log2, mpfr_log2},
    {Builtin::Sin, mpfr_sin},
    {Builtin::Sinh, mpfr_sinh},
    {Builtin::Sqrt, mpfr_sqrt},
    {Builtin::Tan, mpfr_tan},
    {Builtin::Tanh, mpfr_tanh},
    {Builtin::Atan2, nullptr, mpfr_atan2},
    {Builtin::Fdim, nullptr, mpfr_dim},
    {Builtin::Fmax, nullptr, mpfr_max},
    {Builtin::Fmin, nullptr, mpfr_min},
    {Builtin::Fmod, nullptr, mpfr_fmod},
    {Builtin::Hypot, nullptr, mpfr_hypot},
    {Builtin::Pow, nullptr, mpfr_pow},
    {Builtin::Remainder, nullptr, mpfr_remainder},
};

class Number {
 public:
  explicit Number(unsigned bits) { mpfr_init2(number_, bits); }
  explicit Number(const Real& value) : Number(precision(FloatFormat::Quad)) {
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
  if (row == std::end(kRows) || !args.front().is_finite() || !args.back().is_finite()) return std::nullopt;

  Number first(args.front());
  Number second(args.back());
  Number result(kHexDigits * 4 - 3);  // as many bits as the digits are sure to hold
  const bool is_inexact = row->unary ? row->unary(result.get(), first.get(), MPFR_RNDZ)
                                     : row->binary(result.get(), first.get(), second.get(), MPFR_RNDZ);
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
  return rounded->with_sign(is_negative);
}

}  // namespace quern::eval
