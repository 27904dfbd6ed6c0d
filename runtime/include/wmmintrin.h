/* AES and carry-less multiplication. */
#ifndef _WMMINTRIN_H_INCLUDED
#define _WMMINTRIN_H_INCLUDED

#include "emmintrin.h"

#pragma quern intrinsics aes

#define _mm_aeskeygenassist_si128(a, i) _Q_IMMEDIATE1(__m128i, aeskeygenassist, a, i)
#define _mm_clmulepi64_si128(a, b, i) _Q_IMMEDIATE2(__m128i, pclmulqdq, a, b, i)

#endif
