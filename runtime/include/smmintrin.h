/* SSE4.1 and SSE4.2. */
#ifndef _SMMINTRIN_H_INCLUDED
#define _SMMINTRIN_H_INCLUDED

#include "popcntintrin.h"
#include "tmmintrin.h"

_Q_BINARY(__m128i, _mm_cmpeq_epi64, pcmpeqq)
_Q_BINARY(__m128i, _mm_cmpgt_epi64, pcmpgtq)
_Q_BINARY(__m128i, _mm_max_epi8, pmaxsb)
_Q_BINARY(__m128i, _mm_min_epi8, pminsb)
_Q_BINARY(__m128i, _mm_max_epu16, pmaxuw)
_Q_BINARY(__m128i, _mm_min_epu16, pminuw)
_Q_BINARY(__m128i, _mm_max_epi32, pmaxsd)
_Q_BINARY(__m128i, _mm_min_epi32, pminsd)
_Q_BINARY(__m128i, _mm_max_epu32, pmaxud)
_Q_BINARY(__m128i, _mm_min_epu32, pminud)
_Q_BINARY(__m128i, _mm_mullo_epi32, pmulld)
_Q_BINARY(__m128i, _mm_mul_epi32, pmuldq)
_Q_BINARY(__m128i, _mm_packus_epi32, packusdw)
_Q_UNARY(__m128i, _mm_minpos_epu16, phminposuw)
#define _mm_mpsadbw_epu8(a, b, i) _Q_IMMEDIATE2(__m128i, mpsadbw, a, b, i)
#define _mm_dp_ps(a, b, i) _Q_IMMEDIATE2(__m128, dpps, a, b, i)
#define _mm_dp_pd(a, b, i) _Q_IMMEDIATE2(__m128d, dppd, a, b, i)
#define _mm_stream_load_si128 _mm_load_si128

#define _Q_WIDEN(from, to, suffix)                                \
  _Q_UNARY(__m128i, _mm_cvtepi##from##_epi##to, pmovsx##suffix)   \
  _Q_UNARY(__m128i, _mm_cvtepu##from##_epi##to, pmovzx##suffix)
_Q_WIDEN(8, 16, bw)
_Q_WIDEN(8, 32, bd)
_Q_WIDEN(8, 64, bq)
_Q_WIDEN(16, 32, wd)
_Q_WIDEN(16, 64, wq)
_Q_WIDEN(32, 64, dq)

_Q_LANE_ACCESS(__m128i, _mm_extract_epi8, _mm_insert_epi8, int, __v16qu, 16)
_Q_LANE_ACCESS(__m128i, _mm_extract_epi32, _mm_insert_epi32, int, __v4si, 4)
_Q_LANE_ACCESS(__m128i, _mm_extract_epi64, _mm_insert_epi64, long long, __v2di, 2)
_Q_INLINE int _mm_extract_ps(__m128 __a, int __i) { return ((__v4si)__a)[__i & 3]; }
#define _mm_insert_ps(a, b, i) _Q_IMMEDIATE2(__m128, insertps, a, b, i)
#define _MM_MK_INSERTPS_NDX(from, to, zeros) ((from) << 6 | (to) << 4 | (zeros))

/* The instruction has three operands, and takes the third from xmm0. */
#define _Q_WITH_XMM0(type, name, instruction)                                   \
  _Q_INLINE type name(type __a, type __b, type __c) {                           \
    __asm__("movaps {%2, %%xmm0|xmm0, %2}\n\t" #instruction " {%1, %0|%0, %1}"  \
            : "+x"(__a) : "x"(__b), "x"(__c) : "xmm0");                         \
    return __a;                                                                 \
  }
_Q_WITH_XMM0(__m128i, _mm_blendv_epi8, pblendvb)
_Q_WITH_XMM0(__m128, _mm_blendv_ps, blendvps)
_Q_WITH_XMM0(__m128d, _mm_blendv_pd, blendvpd)
#define _mm_blend_epi16(a, b, i) _Q_IMMEDIATE2(__m128i, pblendw, a, b, i)
#define _mm_blend_ps(a, b, i) _Q_IMMEDIATE2(__m128, blendps, a, b, i)
#define _mm_blend_pd(a, b, i) _Q_IMMEDIATE2(__m128d, blendpd, a, b, i)

#define _Q_TEST(name, condition)                                                           \
  _Q_INLINE int name(__m128i __a, __m128i __b) {                                           \
    int __r;                                                                               \
    __asm__("ptest {%2, %1|%1, %2}" : "=@cc" #condition(__r) : "x"(__a), "x"(__b));        \
    return __r;                                                                            \
  }
_Q_TEST(_mm_testz_si128, z)
_Q_TEST(_mm_testc_si128, c)
_Q_TEST(_mm_testnzc_si128, a)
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

_Q_UPDATE(unsigned, r, _mm_crc32_u8, unsigned char, r, crc32)
_Q_UPDATE(unsigned, r, _mm_crc32_u16, unsigned short, r, crc32)
_Q_UPDATE(unsigned, r, _mm_crc32_u32, unsigned, r, crc32)
_Q_UPDATE(unsigned long long, r, _mm_crc32_u64, unsigned long long, r, crc32)

/* Comparing strings. One instruction gives an index in ecx, or a mask in xmm0, and sets the flags. */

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
