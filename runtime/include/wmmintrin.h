/* AES and carry-less multiplication. */
#ifndef _WMMINTRIN_H_INCLUDED
#define _WMMINTRIN_H_INCLUDED

#include "emmintrin.h"

_Q_BINARY(__m128i, _mm_aesenc_si128, aesenc)
_Q_BINARY(__m128i, _mm_aesenclast_si128, aesenclast)
_Q_BINARY(__m128i, _mm_aesdec_si128, aesdec)
_Q_BINARY(__m128i, _mm_aesdeclast_si128, aesdeclast)
_Q_UNARY(__m128i, _mm_aesimc_si128, aesimc)
#define _mm_aeskeygenassist_si128(a, i) _Q_IMMEDIATE1(__m128i, aeskeygenassist, a, i)
#define _mm_clmulepi64_si128(a, b, i) _Q_IMMEDIATE2(__m128i, pclmulqdq, a, b, i)

#endif
