/* SSE4.1 and SSE4.2. */

_Q_BINARY(__m128i, _mm_cmpeq_epi64, pcmpeqq)
_Q_BINARY(__m128i, _mm_cmpgt_epi64, pcmpgtq)
_Q_BINARY(__m128i, _mm_max_epi8, pmaxsb)
_Q_BINARY(__m128i, _mm_min_epi8, pminsb)
_Q_BINARY(__m128i, _mm_max_epu16, pmaxuw)
_Q_BINARY(__m128i, _mm_min_epu16, pminuw)
_Q_BINARY(__m128i, _mm_max_epi32, pmaxsd)
_Q_BINARY(__m128i, _mm_min_epi32, pminsd)
_Q_BINARY(__m128i, _mm_max_epu32, pmaxud)
_Q_BINARY(__m128i, _mm_min_epu32, pminud)
_Q_BINARY(__m128i, _mm_mullo_epi32, pmulld)
_Q_BINARY(__m128i, _mm_mul_epi32, pmuldq)
_Q_BINARY(__m128i, _mm_packus_epi32, packusdw)
_Q_UNARY(__m128i, _mm_minpos_epu16, phminposuw)

#define _Q_WIDEN(from, to, suffix)                                \
  _Q_UNARY(__m128i, _mm_cvtepi##from##_epi##to, pmovsx##suffix)   \
  _Q_UNARY(__m128i, _mm_cvtepu##from##_epi##to, pmovzx##suffix)
_Q_WIDEN(8, 16, bw)
_Q_WIDEN(8, 32, bd)
_Q_WIDEN(8, 64, bq)
_Q_WIDEN(16, 32, wd)
_Q_WIDEN(16, 64, wq)
_Q_WIDEN(32, 64, dq)

_Q_LANE_ACCESS(__m128i, _mm_extract_epi8, _mm_insert_epi8, int, __v16qu, 16)
_Q_LANE_ACCESS(__m128i, _mm_extract_epi32, _mm_insert_epi32, int, __v4si, 4)
_Q_LANE_ACCESS(__m128i, _mm_extract_epi64, _mm_insert_epi64, long long, __v2di, 2)
_Q_INLINE int _mm_extract_ps(__m128 __a, int __i) { return ((__v4si)__a)[__i & 3]; }

/* The instruction has three operands, and takes the third from xmm0. */
#define _Q_WITH_XMM0(type, name, instruction)                                   \
  _Q_INLINE type name(type __a, type __b, type __c) {                           \
    __asm__("movaps {%2, %%xmm0|xmm0, %2}\n\t" #instruction " {%1, %0|%0, %1}"  \
            : "+x"(__a) : "x"(__b), "x"(__c) : "xmm0");                         \
    return __a;                                                                 \
  }
_Q_WITH_XMM0(__m128i, _mm_blendv_epi8, pblendvb)
_Q_WITH_XMM0(__m128, _mm_blendv_ps, blendvps)
_Q_WITH_XMM0(__m128d, _mm_blendv_pd, blendvpd)

#define _Q_TEST(name, condition)                                                           \
  _Q_INLINE int name(__m128i __a, __m128i __b) {                                           \
    int __r;                                                                               \
    __asm__("ptest {%2, %1|%1, %2}" : "=@cc" #condition(__r) : "x"(__a), "x"(__b));        \
    return __r;                                                                            \
  }
_Q_TEST(_mm_testz_si128, z)
_Q_TEST(_mm_testc_si128, c)
_Q_TEST(_mm_testnzc_si128, a)

_Q_UPDATE(unsigned, r, _mm_crc32_u8, unsigned char, r, crc32)
_Q_UPDATE(unsigned, r, _mm_crc32_u16, unsigned short, r, crc32)
_Q_UPDATE(unsigned, r, _mm_crc32_u32, unsigned, r, crc32)
_Q_UPDATE(unsigned long long, r, _mm_crc32_u64, unsigned long long, r, crc32)

/* Comparing strings. One instruction gives an index in ecx, or a mask in xmm0, and sets the flags. */
