// OPTIONS: -lm
#include <limits.h>
#include <tgmath.h>

#define CHECK(condition) \
  if (!(condition)) return __LINE__
#define IS(expression, type) _Static_assert(_Generic(expression, type: 1, default: 0), #expression)

_Static_assert(__builtin_clz(1) == 31 && __builtin_ctzll(1ull << 40) == 40 && __builtin_popcountl(-1) == 64, "");
_Static_assert(__builtin_parity(7) && __builtin_ffs(0) == 0 && __builtin_ffs(8) == 4 && __builtin_clrsb(-1) == 31, "");
_Static_assert(__builtin_bswap16(0x1234) == 0x3412 && __builtin_bswap64(1) == 1ul << 56, "");
_Static_assert(__builtin_add_overflow_p(INT_MAX, 1, 0) && !__builtin_sub_overflow_p(0u, 1u, 0), "");
_Static_assert(__builtin_mul_overflow_p(-1, 1, 0u) && !__builtin_mul_overflow_p(LONG_MIN, -1, 0ul), "");
_Static_assert(__builtin_constant_p(1 + 2) && __builtin_constant_p("text") && __builtin_strlen("text") == 4, "");
_Static_assert(__builtin_classify_type(1.0) == 8 && __builtin_classify_type("") == 5, "");
IS(sqrt(1), double);
IS(sqrt(1.f), float);
IS(pow(1.f, 2), double);
IS(ldexp(1.f, 2), float);
IS(pow(1.L, I), _Complex long double);
IS(fabs(I), float);
IS(carg(1.f), float);

int folded[] = {__builtin_isnan(NAN), __builtin_isinf_sign(-HUGE_VALL), __builtin_isnormal(1e-310), !!signbit(-0.0)};
struct { char head[4], tail[12]; } buffer;
int calls;
double next(double value) { return ++calls, value; }

int main(void) {
  volatile double zero = 0, tiny = 1e-310;
  volatile long double least = __LDBL_MIN__;
  CHECK(folded[0] == 1 && folded[1] == -1 && folded[2] == 0 && folded[3] == 1);
  CHECK(fpclassify(next(zero)) == FP_ZERO && calls == 1);
  CHECK(fpclassify(tiny) == FP_SUBNORMAL && fpclassify(1 / zero) == FP_INFINITE && fpclassify(zero / zero) == FP_NAN);
  CHECK(isnormal(least) && !isnormal(least / 2) && isfinite(tiny) && !isfinite(zero / zero));
  CHECK(isunordered(1, zero / zero) && !islessgreater(zero, -zero) && isgreater(tiny, 0));
  CHECK(copysign(2.0, -tiny) == -2 && __builtin_powi(2 + zero, 5) == 32);
  CHECK(cimag(conj(__builtin_complex(1.0, 2 + zero))) == -2);

  volatile int big = INT_MAX;
  unsigned char small;
  long wide;
  CHECK(__builtin_add_overflow(big, 1, &small) && small == 0);
  CHECK(!__builtin_mul_overflow(big, -2, &wide) && wide == -2L * INT_MAX);
  CHECK(!__builtin_constant_p(big) && !__builtin_constant_p(next(0)) && calls == 1);
  CHECK(__builtin_object_size(buffer.head + 1, 0) == 15 && __builtin_object_size(&buffer.head[1], 1) == 3);
#ifdef __x86_64__
  CHECK(__builtin_cpu_supports("sse2"));
#endif
  CHECK(__builtin_LINE() == __LINE__ && __builtin_FUNCTION()[0] == 'm');
  return 0;
}
