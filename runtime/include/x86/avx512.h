/* The integer core of AVX-512. Included by <immintrin.h>. */

_Q_REGISTER(float, 64, __m512)
_Q_REGISTER(double, 64, __m512d)
_Q_REGISTER(long long, 64, __m512i)
_Q_VECTOR(char, 64, __v64qi)
_Q_VECTOR(short, 64, __v32hi)
_Q_VECTOR(int, 64, __v16si)
_Q_VECTOR(long long, 64, __v8di)
typedef unsigned char __mmask8;
typedef unsigned short __mmask16;
typedef unsigned __mmask32;
typedef unsigned long long __mmask64;

/* Lanes, by their sign and bits. */
typedef signed char __q_i8;
typedef short __q_i16 __attribute__((__may_alias__));
typedef int __q_i32 __attribute__((__may_alias__));
typedef long long __q_i64 __attribute__((__may_alias__));
typedef unsigned char __q_u8;
typedef unsigned short __q_u16 __attribute__((__may_alias__));
typedef unsigned __q_u32 __attribute__((__may_alias__));
typedef unsigned long long __q_u64 __attribute__((__may_alias__));

/* _MM_PERM_AAAA to _MM_PERM_DDDD count from 0 to 255. */
#define _Q_PERM1(p) p##A, p##B, p##C, p##D
#define _Q_PERM2(p) _Q_PERM1(p##A), _Q_PERM1(p##B), _Q_PERM1(p##C), _Q_PERM1(p##D)
#define _Q_PERM3(p) _Q_PERM2(p##A), _Q_PERM2(p##B), _Q_PERM2(p##C), _Q_PERM2(p##D)
typedef enum { _Q_PERM3(_MM_PERM_A), _Q_PERM3(_MM_PERM_B), _Q_PERM3(_MM_PERM_C), _Q_PERM3(_MM_PERM_D) } _MM_PERM_ENUM;

#define _MM_CMPINT_EQ 0
#define _MM_CMPINT_LT 1
#define _MM_CMPINT_LE 2
#define _MM_CMPINT_UNUSED 3
#define _MM_CMPINT_NE 4
#define _MM_CMPINT_NLT 5
#define _MM_CMPINT_GE 5
#define _MM_CMPINT_NLE 6
#define _MM_CMPINT_GT 6

#pragma quern intrinsics avx512

#define _mm512_setzero_epi32 _mm512_setzero_si512
#define _mm512_undefined_epi32 _mm512_setzero_si512
#define _mm512_undefined_ps _mm512_setzero_ps
#define _mm512_undefined_pd _mm512_setzero_pd
#define _mm512_load_si512 _mm512_loadu_si512
#define _mm512_stream_load_si512 _mm512_loadu_si512
#define _mm512_store_si512 _mm512_storeu_si512
#define _mm512_stream_si512 _mm512_storeu_si512
#define _mm512_castsi128_si512 _mm512_zextsi128_si512
#define _mm512_castsi256_si512 _mm512_zextsi256_si512
#define _mm512_mullox_epi64 _mm512_mullo_epi64
#define _mm512_mask_mullox_epi64 _mm512_mask_mullo_epi64

/* `step` is the arguments of `op` for one half, which come from `__qz` and `__qw`. */
#define _Q_IMMEDIATE512(op, step, a, b, n)                     \
  __extension__({                                              \
    __m512i __qz = (a), __qw __attribute__((__unused__)) = b;  \
    _Q_PART(__m256i, __qz, 0) = _Q_APPLY(op, step(0), n);      \
    _Q_PART(__m256i, __qz, 1) = _Q_APPLY(op, step(1), n);      \
    __qz;                                                      \
  })
#define _Q_APPLY(op, ...) op(__VA_ARGS__)
#define _Q_Z(half) _Q_PART(__m256i, __qz, half)
#define _Q_ZW(half) _Q_Z(half), _Q_PART(__m256i, __qw, half)
#define _mm512_shuffle_epi32(a, n) _Q_IMMEDIATE512(_mm256_shuffle_epi32, _Q_Z, a, {0}, n)
#define _mm512_shufflelo_epi16(a, n) _Q_IMMEDIATE512(_mm256_shufflelo_epi16, _Q_Z, a, {0}, n)
#define _mm512_shufflehi_epi16(a, n) _Q_IMMEDIATE512(_mm256_shufflehi_epi16, _Q_Z, a, {0}, n)
#define _mm512_bslli_epi128(a, n) _Q_IMMEDIATE512(_mm256_slli_si256, _Q_Z, a, {0}, n)
#define _mm512_bsrli_epi128(a, n) _Q_IMMEDIATE512(_mm256_srli_si256, _Q_Z, a, {0}, n)
#define _mm512_alignr_epi8(a, b, n) _Q_IMMEDIATE512(_mm256_alignr_epi8, _Q_ZW, a, (b), n)

#define _mm_mask_shuffle_epi32(s, k, ...) _mm_mask_mov_epi32(s, k, _mm_shuffle_epi32(__VA_ARGS__))
#define _mm_maskz_shuffle_epi32(k, ...) _mm_maskz_mov_epi32(k, _mm_shuffle_epi32(__VA_ARGS__))
#define _mm256_mask_shuffle_epi32(s, k, ...) _mm256_mask_mov_epi32(s, k, _mm256_shuffle_epi32(__VA_ARGS__))
#define _mm256_maskz_shuffle_epi32(k, ...) _mm256_maskz_mov_epi32(k, _mm256_shuffle_epi32(__VA_ARGS__))
#define _mm512_mask_shuffle_epi32(s, k, ...) _mm512_mask_mov_epi32(s, k, _mm512_shuffle_epi32(__VA_ARGS__))
#define _mm512_maskz_shuffle_epi32(k, ...) _mm512_maskz_mov_epi32(k, _mm512_shuffle_epi32(__VA_ARGS__))
#define _mm_mask_shufflelo_epi16(s, k, ...) _mm_mask_mov_epi16(s, k, _mm_shufflelo_epi16(__VA_ARGS__))
#define _mm_maskz_shufflelo_epi16(k, ...) _mm_maskz_mov_epi16(k, _mm_shufflelo_epi16(__VA_ARGS__))
#define _mm256_mask_shufflelo_epi16(s, k, ...) _mm256_mask_mov_epi16(s, k, _mm256_shufflelo_epi16(__VA_ARGS__))
#define _mm256_maskz_shufflelo_epi16(k, ...) _mm256_maskz_mov_epi16(k, _mm256_shufflelo_epi16(__VA_ARGS__))
#define _mm512_mask_shufflelo_epi16(s, k, ...) _mm512_mask_mov_epi16(s, k, _mm512_shufflelo_epi16(__VA_ARGS__))
#define _mm512_maskz_shufflelo_epi16(k, ...) _mm512_maskz_mov_epi16(k, _mm512_shufflelo_epi16(__VA_ARGS__))
#define _mm_mask_shufflehi_epi16(s, k, ...) _mm_mask_mov_epi16(s, k, _mm_shufflehi_epi16(__VA_ARGS__))
#define _mm_maskz_shufflehi_epi16(k, ...) _mm_maskz_mov_epi16(k, _mm_shufflehi_epi16(__VA_ARGS__))
#define _mm256_mask_shufflehi_epi16(s, k, ...) _mm256_mask_mov_epi16(s, k, _mm256_shufflehi_epi16(__VA_ARGS__))
#define _mm256_maskz_shufflehi_epi16(k, ...) _mm256_maskz_mov_epi16(k, _mm256_shufflehi_epi16(__VA_ARGS__))
#define _mm512_mask_shufflehi_epi16(s, k, ...) _mm512_mask_mov_epi16(s, k, _mm512_shufflehi_epi16(__VA_ARGS__))
#define _mm512_maskz_shufflehi_epi16(k, ...) _mm512_maskz_mov_epi16(k, _mm512_shufflehi_epi16(__VA_ARGS__))
#define _mm_mask_alignr_epi8(s, k, ...) _mm_mask_mov_epi8(s, k, _mm_alignr_epi8(__VA_ARGS__))
#define _mm_maskz_alignr_epi8(k, ...) _mm_maskz_mov_epi8(k, _mm_alignr_epi8(__VA_ARGS__))
#define _mm256_mask_alignr_epi8(s, k, ...) _mm256_mask_mov_epi8(s, k, _mm256_alignr_epi8(__VA_ARGS__))
#define _mm256_maskz_alignr_epi8(k, ...) _mm256_maskz_mov_epi8(k, _mm256_alignr_epi8(__VA_ARGS__))
#define _mm512_mask_alignr_epi8(s, k, ...) _mm512_mask_mov_epi8(s, k, _mm512_alignr_epi8(__VA_ARGS__))
#define _mm512_maskz_alignr_epi8(k, ...) _mm512_maskz_mov_epi8(k, _mm512_alignr_epi8(__VA_ARGS__))
