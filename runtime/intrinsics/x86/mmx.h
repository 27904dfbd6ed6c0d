/* MMX: 64-bit integer vectors. They are worked on in the low half of an SSE register, which leaves the x87 alone. */

_Q_DEFINE1(__m128i, __q_widen, __m64, _Q_MAKE(__m128i, (long long)__a))
_Q_DEFINE1(__m64, __q_low, __m128i, __a[0])
_Q_DEFINE1(__m64, __q_high, __m128i, __a[1])
_Q_DEFINE2(__m128i, __q_join, __m64, _Q_MAKE(__m128i, (long long)__a, (long long)__b))

/* Still needed after inline assembly that uses the MMX registers. */
_Q_INLINE void _mm_empty(void) { __asm__ __volatile__("emms"); }
_Q_INLINE void _m_empty(void) { _mm_empty(); }

_Q_INLINE __m64 _mm_setzero_si64(void) { return (__m64)0LL; }
_Q_DEFINE1(__m64, _mm_cvtsi32_si64, int, (long long)(unsigned)__a)
_Q_DEFINE1(int, _mm_cvtsi64_si32, __m64, (long long)__a)
_Q_DEFINE1(__m64, _mm_cvtsi64_m64, long long, __a)
_Q_DEFINE1(long long, _mm_cvtm64_si64, __m64, __a)
_Q_ALIAS1(__m64, _m_from_int, int, _mm_cvtsi32_si64)
_Q_ALIAS1(int, _m_to_int, __m64, _mm_cvtsi64_si32)
_Q_ALIAS1(__m64, _m_from_int64, long long, _mm_cvtsi64_m64)
_Q_ALIAS1(__m64, _mm_cvtsi64x_si64, long long, _mm_cvtsi64_m64)
_Q_ALIAS1(__m64, _mm_set_pi64x, long long, _mm_cvtsi64_m64)
_Q_ALIAS1(long long, _m_to_int64, __m64, _mm_cvtm64_si64)
_Q_ALIAS1(long long, _mm_cvtsi64_si64x, __m64, _mm_cvtm64_si64)

_Q_SETTERS(__m64, _mm_set_pi8, _mm_setr_pi8, 8, char, __v8qi)
_Q_SETTERS(__m64, _mm_set_pi16, _mm_setr_pi16, 4, short, __v4hi)
_Q_DEFINE2(__m64, _mm_set_pi32, int, _Q_MAKE(__v2si, __b, __a))
_Q_DEFINE2(__m64, _mm_setr_pi32, int, _Q_MAKE(__v2si, __a, __b))
_Q_DEFINE1(__m64, _mm_set1_pi8, char, (unsigned char)__a * 0x0101010101010101ULL)
_Q_DEFINE1(__m64, _mm_set1_pi16, short, (unsigned short)__a * 0x0001000100010001ULL)
_Q_DEFINE1(__m64, _mm_set1_pi32, int, _mm_set_pi32(__a, __a))

/* Each has a second name, made from its instruction's. */
#define _Q_MMX_FROM(name, old_name, instruction, result)               \
  _Q_BINARY(__m128i, __q_##old_name, instruction)                      \
  _Q_DEFINE2(__m64, _mm_##name, __m64, result(__q_##old_name))         \
  _Q_ALIAS2(__m64, _m_##old_name, __m64, _mm_##name)
#define _Q_LOW_OF(op) __q_low(op(__q_widen(__a), __q_widen(__b)))
#define _Q_HIGH_OF(op) __q_high(op(__q_widen(__a), __q_widen(__b)))
#define _Q_PACKED_BY(op) __q_low(op(__q_join(__a, __b), __q_join(__a, __b)))
#define _Q_MMX(name, instruction) _Q_MMX_FROM(name, instruction, instruction, _Q_LOW_OF)
_Q_MMX(add_pi8, paddb) _Q_MMX(add_pi16, paddw) _Q_MMX(add_pi32, paddd) _Q_MMX(add_si64, paddq)
_Q_MMX(sub_pi8, psubb) _Q_MMX(sub_pi16, psubw) _Q_MMX(sub_pi32, psubd) _Q_MMX(sub_si64, psubq)
_Q_MMX(adds_pi8, paddsb) _Q_MMX(adds_pi16, paddsw) _Q_MMX(adds_pu8, paddusb) _Q_MMX(adds_pu16, paddusw)
_Q_MMX(subs_pi8, psubsb) _Q_MMX(subs_pi16, psubsw) _Q_MMX(subs_pu8, psubusb) _Q_MMX(subs_pu16, psubusw)
_Q_MMX(madd_pi16, pmaddwd) _Q_MMX(mulhi_pi16, pmulhw) _Q_MMX(mullo_pi16, pmullw)
_Q_MMX(and_si64, pand) _Q_MMX(andnot_si64, pandn) _Q_MMX(or_si64, por) _Q_MMX(xor_si64, pxor)
_Q_MMX(cmpeq_pi8, pcmpeqb) _Q_MMX(cmpeq_pi16, pcmpeqw) _Q_MMX(cmpeq_pi32, pcmpeqd)
_Q_MMX(cmpgt_pi8, pcmpgtb) _Q_MMX(cmpgt_pi16, pcmpgtw) _Q_MMX(cmpgt_pi32, pcmpgtd)
_Q_MMX(unpacklo_pi8, punpcklbw) _Q_MMX(unpacklo_pi16, punpcklwd) _Q_MMX(unpacklo_pi32, punpckldq)
_Q_MMX_FROM(unpackhi_pi8, punpckhbw, punpcklbw, _Q_HIGH_OF)
_Q_MMX_FROM(unpackhi_pi16, punpckhwd, punpcklwd, _Q_HIGH_OF)
_Q_MMX_FROM(unpackhi_pi32, punpckhdq, punpckldq, _Q_HIGH_OF)
_Q_MMX_FROM(packs_pi16, packsswb, packsswb, _Q_PACKED_BY)
_Q_MMX_FROM(packs_pi32, packssdw, packssdw, _Q_PACKED_BY)
_Q_MMX_FROM(packs_pu16, packuswb, packuswb, _Q_PACKED_BY)

#define _Q_MMX_SHIFT(by_vector, by_number, instruction)                                                       \
  _Q_MMX(by_vector, instruction)                                                                              \
  _Q_INLINE __m64 _mm_##by_number(__m64 __a, int __n) { return _mm_##by_vector(__a, _mm_cvtsi32_si64(__n)); } \
  _Q_INLINE __m64 _m_##instruction##i(__m64 __a, int __n) { return _mm_##by_number(__a, __n); }
_Q_MMX_SHIFT(sll_pi16, slli_pi16, psllw) _Q_MMX_SHIFT(sll_pi32, slli_pi32, pslld) _Q_MMX_SHIFT(sll_si64, slli_si64, psllq)
_Q_MMX_SHIFT(srl_pi16, srli_pi16, psrlw) _Q_MMX_SHIFT(srl_pi32, srli_pi32, psrld) _Q_MMX_SHIFT(srl_si64, srli_si64, psrlq)
_Q_MMX_SHIFT(sra_pi16, srai_pi16, psraw) _Q_MMX_SHIFT(sra_pi32, srai_pi32, psrad)
