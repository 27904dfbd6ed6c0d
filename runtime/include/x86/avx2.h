/* AVX2: integer arithmetic on 256-bit vectors. Included by <immintrin.h>. */

#pragma quern intrinsics avx2

#define _mm_blend_epi32(a, b, n) ((__m128i)_mm_blend_ps((__m128)(a), (__m128)(b), n))
#define _mm256_blend_epi32(a, b, n) _Q_IMMEDIATE256_2(i, _mm_blend_epi32, a, b, n, (n) >> 4)
#define _mm256_blend_epi16(a, b, n) _Q_IMMEDIATE256_2(i, _mm_blend_epi16, a, b, n, n)
#define _mm256_alignr_epi8(a, b, n) _Q_IMMEDIATE256_2(i, _mm_alignr_epi8, a, b, n, n)
#define _mm256_mpsadbw_epu8(a, b, n) _Q_IMMEDIATE256_2(i, _mm_mpsadbw_epu8, a, b, n, (n) >> 3)
#define _mm256_shuffle_epi32(a, n) _Q_IMMEDIATE256_1(i, _mm_shuffle_epi32, a, n, n)
#define _mm256_shufflelo_epi16(a, n) _Q_IMMEDIATE256_1(i, _mm_shufflelo_epi16, a, n, n)
#define _mm256_shufflehi_epi16(a, n) _Q_IMMEDIATE256_1(i, _mm_shufflehi_epi16, a, n, n)
#define _mm256_slli_si256(a, n) _Q_IMMEDIATE256_1(i, _mm_slli_si128, a, n, n)
#define _mm256_srli_si256(a, n) _Q_IMMEDIATE256_1(i, _mm_srli_si128, a, n, n)
#define _mm256_bslli_epi128 _mm256_slli_si256
#define _mm256_bsrli_epi128 _mm256_srli_si256
#define _mm256_extracti128_si256 _mm256_extractf128_si256
#define _mm256_inserti128_si256 _mm256_insertf128_si256
#define _mm256_permute2x128_si256 _mm256_permute2f128_si256
#define _mm_broadcastsi128_si256 _mm256_broadcastsi128_si256
#define _mm256_stream_load_si256 _mm256_load_si256

#define _mm256_permute4x64_pd(a, n) ((__m256d)_mm256_permute4x64_epi64((__m256i)(a), n))
