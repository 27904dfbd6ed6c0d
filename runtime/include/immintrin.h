/* The x86 intrinsics from MMX to the integer core of AVX-512. All can be used with no -m option. */
#ifndef _IMMINTRIN_H_INCLUDED
#define _IMMINTRIN_H_INCLUDED

#include "smmintrin.h"
#include "wmmintrin.h"
#include "x86gprintrin.h"

#include "x86/avx.h"
#include "x86/avx2.h"
#include "x86/avx512.h"

#pragma quern intrinsics crypto

#define _mm_sha1rnds4_epu32(a, b, i) _Q_IMMEDIATE2(__m128i, sha1rnds4, a, b, i)
#define _mm256_clmulepi64_epi128(a, b, n) _Q_IMMEDIATE256_2(i, _mm_clmulepi64_si128, a, b, n, n)
#define _mm512_clmulepi64_epi128(a, b, n) _Q_IMMEDIATE512(_mm256_clmulepi64_epi128, _Q_ZW, a, (b), n)

#endif
