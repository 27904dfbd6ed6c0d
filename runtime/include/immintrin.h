/* The x86 intrinsics from SSE to the integer core of AVX-512. All can be used with no -m option. */
#ifndef _IMMINTRIN_H_INCLUDED
#define _IMMINTRIN_H_INCLUDED

#include "smmintrin.h"
#include "wmmintrin.h"
#include "x86gprintrin.h"

#include "x86/avx.h"
#include "x86/avx2.h"
#include "x86/avx512.h"

_Q_BINARY(__m128i, _mm_sha1msg1_epu32, sha1msg1)
_Q_BINARY(__m128i, _mm_sha1msg2_epu32, sha1msg2)
_Q_BINARY(__m128i, _mm_sha1nexte_epu32, sha1nexte)
_Q_BINARY(__m128i, _mm_sha256msg1_epu32, sha256msg1)
_Q_BINARY(__m128i, _mm_sha256msg2_epu32, sha256msg2)
_Q_WITH_XMM0(__m128i, _mm_sha256rnds2_epu32, sha256rnds2)
#define _mm_sha1rnds4_epu32(a, b, i) _Q_IMMEDIATE2(__m128i, sha1rnds4, a, b, i)

#endif
