/* The integer core of AVX-512: F, BW, DQ, CD and VL, with VBMI, VBMI2, VNNI, IFMA and the population counts.

   It is made of narrower operations and plain C, so that a program's AVX-512 variant builds and gives right answers.
   It is not faster than the AVX2 variant.

   Most macros take the width of the vectors in bits as `w`, and that of their lanes as `bits`. */

#define _Q_PASTE(a, b) _Q_PASTE_NOW(a, b)
#define _Q_PASTE_NOW(a, b) a##b
#define _Q_OPEN(...) __VA_ARGS__
#define _Q_EACH_WIDTH(define, ...) define(128, __VA_ARGS__) define(256, __VA_ARGS__) define(512, __VA_ARGS__)
#define _Q_EACH_WIDE(define, ...) define(256, __VA_ARGS__) define(512, __VA_ARGS__)

/* A name, the vector type and the mask type. A mask has one bit for each lane. */
#define _Q_N(w, name) _Q_PASTE(_Q_PREFIX##w, name)
#define _Q_PREFIX128 _mm_
#define _Q_PREFIX256 _mm256_
#define _Q_PREFIX512 _mm512_
#define _Q_T(w) __m##w##i
#define _Q_K(w, bits) _Q_K##w##_##bits
#define _Q_K128_8 __mmask16
#define _Q_K128_16 __mmask8
#define _Q_K128_32 __mmask8
#define _Q_K128_64 __mmask8
#define _Q_K256_8 __mmask32
#define _Q_K256_16 __mmask16
#define _Q_K256_32 __mmask8
#define _Q_K256_64 __mmask8
#define _Q_K512_8 __mmask64
#define _Q_K512_16 __mmask32
#define _Q_K512_32 __mmask16
#define _Q_K512_64 __mmask8
#define _Q_ZERO(w) _Q_MAKE(_Q_T(w), 0)
#define _Q_ALL (~0ULL)

/* A vector seen as lanes of a kind, such as u16; and lane `__i` of a variable. */
#define _Q_AS(w, kind, value) ((__q_##kind __attribute__((__vector_size__(w / 8))))(value))
#define _Q_LANE(kind, whole) _Q_PART(__q_##kind, whole, __i)
#define _Q_FOR_LANES(count) for (__i = 0; __i < (count); __i++)
#define _Q_IS_ON (__k >> __i & 1)
/* A body that runs a statement for each lane `__i` of the vector `__r`, and returns that. */
#define _Q_BY_LANES(w, count, ...)       \
  {                                      \
    _Q_T(w) __r = {0};                   \
    int __i, __j = 0;                    \
    _Q_FOR_LANES(count) { __VA_ARGS__; } \
    return (void)__j, __r;               \
  }

#include "avx512_masks.h"

#include "avx512_arithmetic.h"
#include "avx512_moves.h"
