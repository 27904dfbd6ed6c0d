/* SSE: vectors of four floats. */
#ifndef _XMMINTRIN_H_INCLUDED
#define _XMMINTRIN_H_INCLUDED

#include "mmintrin.h"
#if __STDC_HOSTED__
#include "mm_malloc.h"
#endif

#pragma quern intrinsics sse

#define _mm_undefined_ps _mm_setzero_ps
#define _mm_set_ps1 _mm_set1_ps

#define _MM_SHUFFLE(d, c, b, a) ((d) << 6 | (c) << 4 | (b) << 2 | (a))
#define _mm_shuffle_ps(a, b, i) _Q_IMMEDIATE2(__m128, shufps, a, b, i)

#define _MM_TRANSPOSE4_PS(a, b, c, d)                                         \
  do {                                                                        \
    __m128 __ab0 = _mm_unpacklo_ps(a, b), __ab1 = _mm_unpackhi_ps(a, b);      \
    __m128 __cd0 = _mm_unpacklo_ps(c, d), __cd1 = _mm_unpackhi_ps(c, d);      \
    (a) = _mm_movelh_ps(__ab0, __cd0), (b) = _mm_movehl_ps(__cd0, __ab0);     \
    (c) = _mm_movelh_ps(__ab1, __cd1), (d) = _mm_movehl_ps(__cd1, __ab1);     \
  } while (0)

#define _mm_load_ps1 _mm_load1_ps
#define _mm_store_ps1 _mm_store1_ps

#define _mm_cvt_ss2si _mm_cvtss_si32
#define _mm_cvtt_ss2si _mm_cvttss_si32
#define _mm_cvt_si2ss _mm_cvtsi32_ss
#define _mm_cvtsi64x_ss _mm_cvtsi64_ss
#define _mm_cvtss_si64x _mm_cvtss_si64
#define _mm_cvttss_si64x _mm_cvttss_si64

#define _mm_shuffle_pi16(a, i) __q_low(_mm_shufflelo_epi16(__q_widen(a), i))
#define _mm_cvt_pi2ps _mm_cvtpi32_ps
#define _mm_cvt_ps2pi _mm_cvtps_pi32
#define _mm_cvtt_ps2pi _mm_cvttps_pi32
#define _m_pshufw _mm_shuffle_pi16
#define _m_pextrw _mm_extract_pi16
#define _m_pinsrw _mm_insert_pi16
#define _m_pmovmskb _mm_movemask_pi8
#define _m_maskmovq _mm_maskmove_si64

enum _mm_hint { _MM_HINT_NTA, _MM_HINT_T2, _MM_HINT_T1, _MM_HINT_T0, _MM_HINT_ET1 = 6, _MM_HINT_ET0 };
#define _mm_prefetch(p, hint) __builtin_prefetch(p, (hint) >> 2 & 1, (hint) & 3)

#define _Q_SET_CSR(field, bits) _mm_setcsr((_mm_getcsr() & ~(field)) | (bits))

#define _MM_EXCEPT_INVALID 0x01
#define _MM_EXCEPT_DENORM 0x02
#define _MM_EXCEPT_DIV_ZERO 0x04
#define _MM_EXCEPT_OVERFLOW 0x08
#define _MM_EXCEPT_UNDERFLOW 0x10
#define _MM_EXCEPT_INEXACT 0x20
#define _MM_EXCEPT_MASK 0x3f
#define _MM_GET_EXCEPTION_STATE() (_mm_getcsr() & _MM_EXCEPT_MASK)
#define _MM_SET_EXCEPTION_STATE(bits) _Q_SET_CSR(_MM_EXCEPT_MASK, bits)

#define _MM_MASK_INVALID (_MM_EXCEPT_INVALID << 7)
#define _MM_MASK_DENORM (_MM_EXCEPT_DENORM << 7)
#define _MM_MASK_DIV_ZERO (_MM_EXCEPT_DIV_ZERO << 7)
#define _MM_MASK_OVERFLOW (_MM_EXCEPT_OVERFLOW << 7)
#define _MM_MASK_UNDERFLOW (_MM_EXCEPT_UNDERFLOW << 7)
#define _MM_MASK_INEXACT (_MM_EXCEPT_INEXACT << 7)
#define _MM_MASK_MASK (_MM_EXCEPT_MASK << 7)
#define _MM_GET_EXCEPTION_MASK() (_mm_getcsr() & _MM_MASK_MASK)
#define _MM_SET_EXCEPTION_MASK(bits) _Q_SET_CSR(_MM_MASK_MASK, bits)

#define _MM_ROUND_NEAREST 0x0000
#define _MM_ROUND_DOWN 0x2000
#define _MM_ROUND_UP 0x4000
#define _MM_ROUND_TOWARD_ZERO 0x6000
#define _MM_ROUND_MASK 0x6000
#define _MM_GET_ROUNDING_MODE() (_mm_getcsr() & _MM_ROUND_MASK)
#define _MM_SET_ROUNDING_MODE(bits) _Q_SET_CSR(_MM_ROUND_MASK, bits)

#define _MM_FLUSH_ZERO_OFF 0x0000
#define _MM_FLUSH_ZERO_ON 0x8000
#define _MM_FLUSH_ZERO_MASK 0x8000
#define _MM_GET_FLUSH_ZERO_MODE() (_mm_getcsr() & _MM_FLUSH_ZERO_MASK)
#define _MM_SET_FLUSH_ZERO_MODE(bits) _Q_SET_CSR(_MM_FLUSH_ZERO_MASK, bits)

/* Programs written for gcc expect this header to bring SSE2 too. */
#include "emmintrin.h"

#endif
