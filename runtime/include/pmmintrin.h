/* SSE3: horizontal arithmetic and duplicating moves. */
#ifndef _PMMINTRIN_H_INCLUDED
#define _PMMINTRIN_H_INCLUDED

#include "emmintrin.h"

_Q_BINARY(__m128, _mm_addsub_ps, addsubps)
_Q_BINARY(__m128, _mm_hadd_ps, haddps)
_Q_BINARY(__m128, _mm_hsub_ps, hsubps)
_Q_BINARY(__m128d, _mm_addsub_pd, addsubpd)
_Q_BINARY(__m128d, _mm_hadd_pd, haddpd)
_Q_BINARY(__m128d, _mm_hsub_pd, hsubpd)
_Q_UNARY(__m128, _mm_movehdup_ps, movshdup)
_Q_UNARY(__m128, _mm_moveldup_ps, movsldup)
_Q_UNARY(__m128d, _mm_movedup_pd, movddup)
#define _mm_loaddup_pd _mm_load1_pd
#define _mm_lddqu_si128 _mm_loadu_si128

#define _MM_DENORMALS_ZERO_OFF 0x00
#define _MM_DENORMALS_ZERO_ON 0x40
#define _MM_DENORMALS_ZERO_MASK 0x40
#define _MM_GET_DENORMALS_ZERO_MODE() (_mm_getcsr() & _MM_DENORMALS_ZERO_MASK)
#define _MM_SET_DENORMALS_ZERO_MODE(bits) _Q_SET_CSR(_MM_DENORMALS_ZERO_MASK, bits)

#endif
