/* AVX, FMA and F16C: 256-bit vectors, and floating-point arithmetic on them. Included by <immintrin.h>. */

_Q_REGISTER(float, 32, __m256)
_Q_REGISTER(double, 32, __m256d)
_Q_REGISTER(long long, 32, __m256i)
_Q_VECTOR(char, 32, __v32qi)
_Q_VECTOR(unsigned char, 32, __v32qu)
_Q_VECTOR(short, 32, __v16hi)
_Q_VECTOR(unsigned short, 32, __v16hu)
_Q_VECTOR(int, 32, __v8si)
_Q_VECTOR(unsigned, 32, __v8su)
_Q_VECTOR(long long, 32, __v4di)
_Q_VECTOR(unsigned long long, 32, __v4du)
_Q_VECTOR(float, 32, __v8sf)
_Q_VECTOR(double, 32, __v4df)

#pragma quern intrinsics avx

/* The same for macros. Each half has its own immediate. */
#define _Q_IMMEDIATE256_1(suffix, op, a, low, high)                                   \
  __extension__({                                                                     \
    __m256##suffix __qy = (a);                                                        \
    _Q_PART(__m128##suffix, __qy, 0) = op(_Q_PART(__m128##suffix, __qy, 0), low);     \
    _Q_PART(__m128##suffix, __qy, 1) = op(_Q_PART(__m128##suffix, __qy, 1), high);    \
    __qy;                                                                             \
  })
#define _Q_IMMEDIATE256_2(suffix, op, a, b, low, high)                                                                 \
  __extension__({                                                                                                      \
    __m256##suffix __qy = (a), __qb = (b);                                                                             \
    _Q_PART(__m128##suffix, __qy, 0) = op(_Q_PART(__m128##suffix, __qy, 0), _Q_PART(__m128##suffix, __qb, 0), low);    \
    _Q_PART(__m128##suffix, __qy, 1) = op(_Q_PART(__m128##suffix, __qy, 1), _Q_PART(__m128##suffix, __qb, 1), high);   \
    __qy;                                                                                                              \
  })

#define _mm256_undefined_ps _mm256_setzero_ps
#define _mm256_undefined_pd _mm256_setzero_pd
#define _mm256_undefined_si256 _mm256_setzero_si256
#define _mm256_castps128_ps256 _mm256_zextps128_ps256
#define _mm256_castpd128_pd256 _mm256_zextpd128_pd256
#define _mm256_castsi128_si256 _mm256_zextsi128_si256
#define _mm256_lddqu_si256 _mm256_loadu_si256

#define _mm256_zeroall _mm256_zeroupper

#define _mm_broadcast_ss _mm_load1_ps

#define _mm256_dp_ps(a, b, n) _Q_IMMEDIATE256_2(, _mm_dp_ps, a, b, n, n)
#define _mm256_round_ps(a, n) _Q_IMMEDIATE256_1(, _mm_round_ps, a, n, n)
#define _mm256_round_pd(a, n) _Q_IMMEDIATE256_1(d, _mm_round_pd, a, n, n)
#define _mm256_floor_ps(a) _mm256_round_ps(a, _MM_FROUND_FLOOR)
#define _mm256_floor_pd(a) _mm256_round_pd(a, _MM_FROUND_FLOOR)
#define _mm256_ceil_ps(a) _mm256_round_ps(a, _MM_FROUND_CEIL)
#define _mm256_ceil_pd(a) _mm256_round_pd(a, _MM_FROUND_CEIL)

#define _CMP_EQ_OQ 0
#define _CMP_LT_OS 1
#define _CMP_LE_OS 2
#define _CMP_UNORD_Q 3
#define _CMP_NEQ_UQ 4
#define _CMP_NLT_US 5
#define _CMP_NLE_US 6
#define _CMP_ORD_Q 7
#define _CMP_EQ_UQ 8
#define _CMP_NGE_US 9
#define _CMP_NGT_US 10
#define _CMP_FALSE_OQ 11
#define _CMP_NEQ_OQ 12
#define _CMP_GE_OS 13
#define _CMP_GT_OS 14
#define _CMP_TRUE_UQ 15
#define _CMP_EQ_OS 16
#define _CMP_LT_OQ 17
#define _CMP_LE_OQ 18
#define _CMP_UNORD_S 19
#define _CMP_NEQ_US 20
#define _CMP_NLT_UQ 21
#define _CMP_NLE_UQ 22
#define _CMP_ORD_S 23
#define _CMP_EQ_US 24
#define _CMP_NGE_UQ 25
#define _CMP_NGT_UQ 26
#define _CMP_FALSE_OS 27
#define _CMP_NEQ_OS 28
#define _CMP_GE_OQ 29
#define _CMP_GT_OQ 30
#define _CMP_TRUE_US 31
#define _Q_COMPARE(type, instruction, a, b, n)                                                                        \
  __extension__({                                                                                                     \
    type __qr;                                                                                                        \
    __asm__(#instruction " {%3, %2, %1, %0|%0, %1, %2, %3}" : "=x"(__qr) : "x"((type)(a)), "x"((type)(b)), "n"(n));   \
    __qr;                                                                                                             \
  })
#define _mm_cmp_ps(a, b, n) _Q_COMPARE(__m128, vcmpps, a, b, n)
#define _mm_cmp_pd(a, b, n) _Q_COMPARE(__m128d, vcmppd, a, b, n)
#define _mm_cmp_ss(a, b, n) _Q_COMPARE(__m128, vcmpss, a, b, n)
#define _mm_cmp_sd(a, b, n) _Q_COMPARE(__m128d, vcmpsd, a, b, n)
#define _mm256_cmp_ps(a, b, n) _Q_IMMEDIATE256_2(, _mm_cmp_ps, a, b, n, n)
#define _mm256_cmp_pd(a, b, n) _Q_IMMEDIATE256_2(d, _mm_cmp_pd, a, b, n, n)

#define _mm_permute_ps(a, n) _Q_IMMEDIATE1(__m128, vpermilps, a, n)
#define _mm_permute_pd(a, n) _Q_IMMEDIATE1(__m128d, vpermilpd, a, n)
#define _mm256_permute_ps(a, n) _Q_IMMEDIATE256_1(, _mm_permute_ps, a, n, n)
#define _mm256_permute_pd(a, n) _Q_IMMEDIATE256_1(d, _mm_permute_pd, a, n, (n) >> 2)
#define _mm256_shuffle_ps(a, b, n) _Q_IMMEDIATE256_2(, _mm_shuffle_ps, a, b, n, n)
#define _mm256_shuffle_pd(a, b, n) _Q_IMMEDIATE256_2(d, _mm_shuffle_pd, a, b, n, (n) >> 2)
#define _mm256_blend_ps(a, b, n) _Q_IMMEDIATE256_2(, _mm_blend_ps, a, b, n, (n) >> 4)
#define _mm256_blend_pd(a, b, n) _Q_IMMEDIATE256_2(d, _mm_blend_pd, a, b, n, (n) >> 2)

#define _mm_cvtps_ph(a, n) ((__m128i)_Q_IMMEDIATE1(__m128, vcvtps2ph, a, n))
#define _mm256_cvtps_ph(a, n)                                                                                   \
  __extension__({                                                                                               \
    __m256 __qy = (a);                                                                                          \
    _mm_unpacklo_epi64(_mm_cvtps_ph(_Q_PART(__m128, __qy, 0), n), _mm_cvtps_ph(_Q_PART(__m128, __qy, 1), n));   \
  })
#define _cvtss_sh(a, n) ((unsigned short)_mm_cvtsi128_si32(_mm_cvtps_ph(_mm_set_ss(a), n)))
