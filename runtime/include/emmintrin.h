/* SSE2: vectors of two doubles, and of integers. */
#ifndef _EMMINTRIN_H_INCLUDED
#define _EMMINTRIN_H_INCLUDED

#include "xmmintrin.h"

#pragma quern intrinsics sse2

#define _mm_undefined_pd _mm_setzero_pd
#define _mm_set_pd1 _mm_set1_pd

#define _MM_SHUFFLE2(b, a) ((b) << 1 | (a))
#define _mm_shuffle_pd(a, b, i) _Q_IMMEDIATE2(__m128d, shufpd, a, b, i)

#define _mm_load_pd1 _mm_load1_pd
#define _mm_store_pd1 _mm_store1_pd
#define _mm_storel_pd _mm_store_sd

#define _mm_cvtsi64x_si128 _mm_cvtsi64_si128
#define _mm_cvtsi64x_sd _mm_cvtsi64_sd
#define _mm_cvtsd_si64x _mm_cvtsd_si64
#define _mm_cvttsd_si64x _mm_cvttsd_si64
#define _mm_cvtsi128_si64x _mm_cvtsi128_si64

#define _mm_undefined_si128 _mm_setzero_si128

#define _Q_SHIFT_BYTES(instruction, a, i)                                    \
  __extension__({                                                            \
    __m128i __qr = (a);                                                      \
    __asm__(#instruction " {%1, %0|%0, %1}" : "+x"(__qr) : "n"((i) & 255));  \
    __qr;                                                                    \
  })
#define _mm_slli_si128(a, i) _Q_SHIFT_BYTES(pslldq, a, i)
#define _mm_srli_si128(a, i) _Q_SHIFT_BYTES(psrldq, a, i)
#define _mm_bslli_si128 _mm_slli_si128
#define _mm_bsrli_si128 _mm_srli_si128

#define _mm_shuffle_epi32(a, i) _Q_IMMEDIATE1(__m128i, pshufd, a, i)
#define _mm_shufflelo_epi16(a, i) _Q_IMMEDIATE1(__m128i, pshuflw, a, i)
#define _mm_shufflehi_epi16(a, i) _Q_IMMEDIATE1(__m128i, pshufhw, a, i)

#endif
