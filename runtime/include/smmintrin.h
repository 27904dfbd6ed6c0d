/* SSE4.1 and SSE4.2. */
#ifndef _SMMINTRIN_H_INCLUDED
#define _SMMINTRIN_H_INCLUDED

#include "popcntintrin.h"
#include "tmmintrin.h"

#pragma quern intrinsics sse4

#define _mm_mpsadbw_epu8(a, b, i) _Q_IMMEDIATE2(__m128i, mpsadbw, a, b, i)
#define _mm_dp_ps(a, b, i) _Q_IMMEDIATE2(__m128, dpps, a, b, i)
#define _mm_dp_pd(a, b, i) _Q_IMMEDIATE2(__m128d, dppd, a, b, i)
#define _mm_stream_load_si128 _mm_load_si128

#define _mm_insert_ps(a, b, i) _Q_IMMEDIATE2(__m128, insertps, a, b, i)
#define _MM_EXTRACT_FLOAT(to, a, i) ((to) = ((__v4sf)(a))[(i) & 3])
#define _MM_PICK_OUT_PS(a, i) _mm_insert_ps(_mm_setzero_ps(), a, _MM_MK_INSERTPS_NDX(i, 0, 14))
#define _MM_MK_INSERTPS_NDX(from, to, zeros) ((from) << 6 | (to) << 4 | (zeros))

#define _mm_blend_epi16(a, b, i) _Q_IMMEDIATE2(__m128i, pblendw, a, b, i)
#define _mm_blend_ps(a, b, i) _Q_IMMEDIATE2(__m128, blendps, a, b, i)
#define _mm_blend_pd(a, b, i) _Q_IMMEDIATE2(__m128d, blendpd, a, b, i)

#define _mm_test_all_zeros _mm_testz_si128
#define _mm_test_mix_ones_zeros _mm_testnzc_si128
#define _mm_test_all_ones(a) _mm_testc_si128(a, _mm_set1_epi32(-1))

#define _MM_FROUND_TO_NEAREST_INT 0
#define _MM_FROUND_TO_NEG_INF 1
#define _MM_FROUND_TO_POS_INF 2
#define _MM_FROUND_TO_ZERO 3
#define _MM_FROUND_CUR_DIRECTION 4
#define _MM_FROUND_RAISE_EXC 0
#define _MM_FROUND_NO_EXC 8
#define _MM_FROUND_NINT _MM_FROUND_TO_NEAREST_INT
#define _MM_FROUND_FLOOR _MM_FROUND_TO_NEG_INF
#define _MM_FROUND_CEIL _MM_FROUND_TO_POS_INF
#define _MM_FROUND_TRUNC _MM_FROUND_TO_ZERO
#define _MM_FROUND_RINT _MM_FROUND_CUR_DIRECTION
#define _MM_FROUND_NEARBYINT (_MM_FROUND_CUR_DIRECTION | _MM_FROUND_NO_EXC)
#define _mm_round_ps(a, i) _Q_IMMEDIATE1(__m128, roundps, a, i)
#define _mm_round_pd(a, i) _Q_IMMEDIATE1(__m128d, roundpd, a, i)
#define _mm_round_ss(a, b, i) _Q_IMMEDIATE2(__m128, roundss, a, b, i)
#define _mm_round_sd(a, b, i) _Q_IMMEDIATE2(__m128d, roundsd, a, b, i)
#define _mm_floor_ps(a) _mm_round_ps(a, _MM_FROUND_FLOOR)
#define _mm_floor_pd(a) _mm_round_pd(a, _MM_FROUND_FLOOR)
#define _mm_floor_ss(a, b) _mm_round_ss(a, b, _MM_FROUND_FLOOR)
#define _mm_floor_sd(a, b) _mm_round_sd(a, b, _MM_FROUND_FLOOR)
#define _mm_ceil_ps(a) _mm_round_ps(a, _MM_FROUND_CEIL)
#define _mm_ceil_pd(a) _mm_round_pd(a, _MM_FROUND_CEIL)
#define _mm_ceil_ss(a, b) _mm_round_ss(a, b, _MM_FROUND_CEIL)
#define _mm_ceil_sd(a, b) _mm_round_sd(a, b, _MM_FROUND_CEIL)

#define _SIDD_UBYTE_OPS 0x00
#define _SIDD_UWORD_OPS 0x01
#define _SIDD_SBYTE_OPS 0x02
#define _SIDD_SWORD_OPS 0x03
#define _SIDD_CMP_EQUAL_ANY 0x00
#define _SIDD_CMP_RANGES 0x04
#define _SIDD_CMP_EQUAL_EACH 0x08
#define _SIDD_CMP_EQUAL_ORDERED 0x0c
#define _SIDD_POSITIVE_POLARITY 0x00
#define _SIDD_NEGATIVE_POLARITY 0x10
#define _SIDD_MASKED_POSITIVE_POLARITY 0x20
#define _SIDD_MASKED_NEGATIVE_POLARITY 0x30
#define _SIDD_LEAST_SIGNIFICANT 0x00
#define _SIDD_MOST_SIGNIFICANT 0x40
#define _SIDD_BIT_MASK 0x00
#define _SIDD_UNIT_MASK 0x40

#define _Q_STRING_INPUTS(a, a_size, b, b_size, i) \
  "x"((__m128i)(a)), "x"((__m128i)(b)), "n"((i) & 255), "a"((int)(a_size)), "d"((int)(b_size))
#define _Q_STRING_RESULT(instruction, condition, result, ...)                                                  \
  __extension__({                                                                                              \
    int __qindex, __qflag;                                                                                     \
    __asm__(#instruction " {%4, %3, %2|%2, %3, %4}"                                                            \
            : "=c"(__qindex), "=@cc" #condition(__qflag) : _Q_STRING_INPUTS(__VA_ARGS__));                     \
    result;                                                                                                    \
  })
#define _Q_STRING_MASK(instruction, ...)                                                                       \
  __extension__({                                                                                              \
    __m128i __qr;                                                                                              \
    __asm__(#instruction " {%3, %2, %1|%1, %2, %3}\n\tmovaps {%%xmm0, %0|%0, xmm0}"                            \
            : "=x"(__qr) : _Q_STRING_INPUTS(__VA_ARGS__) : "xmm0");                                            \
    __qr;                                                                                                      \
  })
#define _mm_cmpestrm(...) _Q_STRING_MASK(pcmpestrm, __VA_ARGS__)
#define _mm_cmpestri(...) _Q_STRING_RESULT(pcmpestri, c, __qindex, __VA_ARGS__)
#define _mm_cmpestra(...) _Q_STRING_RESULT(pcmpestri, a, __qflag, __VA_ARGS__)
#define _mm_cmpestrc(...) _Q_STRING_RESULT(pcmpestri, c, __qflag, __VA_ARGS__)
#define _mm_cmpestro(...) _Q_STRING_RESULT(pcmpestri, o, __qflag, __VA_ARGS__)
#define _mm_cmpestrs(...) _Q_STRING_RESULT(pcmpestri, s, __qflag, __VA_ARGS__)
#define _mm_cmpestrz(...) _Q_STRING_RESULT(pcmpestri, z, __qflag, __VA_ARGS__)
#define _mm_cmpistrm(x, y, i) _Q_STRING_MASK(pcmpistrm, x, 0, y, 0, i)
#define _mm_cmpistri(x, y, i) _Q_STRING_RESULT(pcmpistri, c, __qindex, x, 0, y, 0, i)
#define _mm_cmpistra(x, y, i) _Q_STRING_RESULT(pcmpistri, a, __qflag, x, 0, y, 0, i)
#define _mm_cmpistrc(x, y, i) _Q_STRING_RESULT(pcmpistri, c, __qflag, x, 0, y, 0, i)
#define _mm_cmpistro(x, y, i) _Q_STRING_RESULT(pcmpistri, o, __qflag, x, 0, y, 0, i)
#define _mm_cmpistrs(x, y, i) _Q_STRING_RESULT(pcmpistri, s, __qflag, x, 0, y, 0, i)
#define _mm_cmpistrz(x, y, i) _Q_STRING_RESULT(pcmpistri, z, __qflag, x, 0, y, 0, i)

#endif
