/* Of MMX there is only the type, which SSE's loads and stores mention. */
#ifndef _MMINTRIN_H_INCLUDED
#define _MMINTRIN_H_INCLUDED

#include "x86/common.h"

_Q_INLINE void _mm_empty(void) { __asm__ __volatile__("emms"); }

#endif
