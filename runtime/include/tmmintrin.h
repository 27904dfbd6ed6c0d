/* SSSE3: byte shuffles, signs and horizontal integer arithmetic. */
#ifndef _TMMINTRIN_H_INCLUDED
#define _TMMINTRIN_H_INCLUDED

#include "pmmintrin.h"

#pragma quern intrinsics ssse3

#define _mm_alignr_epi8(a, b, i) _Q_IMMEDIATE2(__m128i, palignr, a, b, i)
#define _mm_alignr_pi8(a, b, i) __q_low(_mm_srli_si128(__q_join(b, a), i))

#endif
