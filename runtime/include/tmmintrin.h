/* SSSE3: byte shuffles, signs and horizontal integer arithmetic. */
#ifndef _TMMINTRIN_H_INCLUDED
#define _TMMINTRIN_H_INCLUDED

#include "pmmintrin.h"

_Q_UNARY(__m128i, _mm_abs_epi8, pabsb)
_Q_UNARY(__m128i, _mm_abs_epi16, pabsw)
_Q_UNARY(__m128i, _mm_abs_epi32, pabsd)
_Q_BINARY(__m128i, _mm_sign_epi8, psignb)
_Q_BINARY(__m128i, _mm_sign_epi16, psignw)
_Q_BINARY(__m128i, _mm_sign_epi32, psignd)
_Q_BINARY(__m128i, _mm_hadd_epi16, phaddw)
_Q_BINARY(__m128i, _mm_hadd_epi32, phaddd)
_Q_BINARY(__m128i, _mm_hadds_epi16, phaddsw)
_Q_BINARY(__m128i, _mm_hsub_epi16, phsubw)
_Q_BINARY(__m128i, _mm_hsub_epi32, phsubd)
_Q_BINARY(__m128i, _mm_hsubs_epi16, phsubsw)
_Q_BINARY(__m128i, _mm_maddubs_epi16, pmaddubsw)
_Q_BINARY(__m128i, _mm_mulhrs_epi16, pmulhrsw)
_Q_BINARY(__m128i, _mm_shuffle_epi8, pshufb)
#define _mm_alignr_epi8(a, b, i) _Q_IMMEDIATE2(__m128i, palignr, a, b, i)

#endif
