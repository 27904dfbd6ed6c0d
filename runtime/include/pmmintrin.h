/* SSE3: horizontal arithmetic and duplicating moves. */
#ifndef _PMMINTRIN_H_INCLUDED
#define _PMMINTRIN_H_INCLUDED

#include "emmintrin.h"

#pragma quern intrinsics sse3

#define _mm_loaddup_pd _mm_load1_pd
#define _mm_lddqu_si128 _mm_loadu_si128

#define _MM_DENORMALS_ZERO_OFF 0x00
#define _MM_DENORMALS_ZERO_ON 0x40
#define _MM_DENORMALS_ZERO_MASK 0x40
#define _MM_GET_DENORMALS_ZERO_MODE() (_mm_getcsr() & _MM_DENORMALS_ZERO_MASK)
#define _MM_SET_DENORMALS_ZERO_MODE(bits) _Q_SET_CSR(_MM_DENORMALS_ZERO_MASK, bits)

#endif
