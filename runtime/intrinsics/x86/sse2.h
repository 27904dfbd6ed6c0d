/* SSE2: vectors of two doubles, and of integers. */

/* Doubles */

_Q_DEFINE2(__m128d, _mm_setr_pd, double, _Q_MAKE(__m128d, __a, __b))
_Q_DEFINE2(__m128d, _mm_set_pd, double, _Q_MAKE(__m128d, __b, __a))
_Q_DEFINE1(__m128d, _mm_set1_pd, double, _Q_MAKE(__m128d, __a, __a))
_Q_DEFINE1(__m128d, _mm_set_sd, double, _Q_MAKE(__m128d, __a))
_Q_INLINE __m128d _mm_setzero_pd(void) { return _Q_MAKE(__m128d, 0); }
_Q_DEFINE1(double, _mm_cvtsd_f64, __m128d, __a[0])

_Q_BINARY(__m128d, _mm_unpacklo_pd, unpcklpd)
_Q_BINARY(__m128d, _mm_unpackhi_pd, unpckhpd)
_Q_DEFINE2(__m128d, _mm_move_sd, __m128d, _Q_MAKE(__m128d, __b[0], __a[1]))
_Q_CONVERT(int, r, _mm_movemask_pd, __m128d, x, movmskpd)

_Q_LOAD(__m128d, _mm_load_pd, double, __m128d)
_Q_LOAD(__m128d, _mm_loadu_pd, double, __m128d_u)
_Q_DEFINE1(__m128d, _mm_load_sd, double const *, _mm_set_sd(*(__q_double const *)__a))
_Q_DEFINE1(__m128d, _mm_load1_pd, double const *, _mm_set1_pd(*(__q_double const *)__a))
_Q_DEFINE1(__m128d, _mm_loadr_pd, double const *, _mm_set_pd(__a[0], __a[1]))
_Q_INLINE __m128d _mm_loadl_pd(__m128d __a, double const *__p) { return _mm_setr_pd(*(__q_double const *)__p, __a[1]); }
_Q_INLINE __m128d _mm_loadh_pd(__m128d __a, double const *__p) { return _mm_setr_pd(__a[0], *(__q_double const *)__p); }
_Q_STORE(__m128d, _mm_store_pd, double, __m128d)
_Q_STORE(__m128d, _mm_storeu_pd, double, __m128d_u)
_Q_INLINE void _mm_store_sd(double *__p, __m128d __a) { *(__q_double *)__p = __a[0]; }
_Q_INLINE void _mm_storeh_pd(double *__p, __m128d __a) { *(__q_double *)__p = __a[1]; }
_Q_INLINE void _mm_store1_pd(double *__p, __m128d __a) { _mm_store_pd(__p, _mm_set1_pd(__a[0])); }
_Q_INLINE void _mm_storer_pd(double *__p, __m128d __a) { _mm_store_pd(__p, _mm_set_pd(__a[0], __a[1])); }
_Q_INLINE void _mm_stream_pd(double *__p, __m128d __a) { _mm_stream_ps((float *)__p, (__m128)__a); }

_Q_FLOAT_FAMILY(__m128d, pd, sd)
_Q_BINARY(__m128d, _mm_sqrt_sd, sqrtsd)
/* Libraries call this one of gcc's builtins directly, to get a square root that leaves errno alone. */
_Q_DEFINE1(__m128d, __builtin_ia32_sqrtsd, __m128d, _mm_sqrt_sd(__a, __a))

/* Conversions */

_Q_DEFINE1(__m128, _mm_castpd_ps, __m128d, __a)
_Q_DEFINE1(__m128, _mm_castsi128_ps, __m128i, __a)
_Q_DEFINE1(__m128d, _mm_castps_pd, __m128, __a)
_Q_DEFINE1(__m128d, _mm_castsi128_pd, __m128i, __a)
_Q_DEFINE1(__m128i, _mm_castps_si128, __m128, __a)
_Q_DEFINE1(__m128i, _mm_castpd_si128, __m128d, __a)
_Q_CONVERT(__m128, x, _mm_cvtepi32_ps, __m128i, x, cvtdq2ps)
_Q_CONVERT(__m128, x, _mm_cvtpd_ps, __m128d, x, cvtpd2ps)
_Q_CONVERT(__m128d, x, _mm_cvtepi32_pd, __m128i, x, cvtdq2pd)
_Q_CONVERT(__m128d, x, _mm_cvtps_pd, __m128, x, cvtps2pd)
_Q_CONVERT(__m128i, x, _mm_cvtps_epi32, __m128, x, cvtps2dq)
_Q_CONVERT(__m128i, x, _mm_cvttps_epi32, __m128, x, cvttps2dq)
_Q_CONVERT(__m128i, x, _mm_cvtpd_epi32, __m128d, x, cvtpd2dq)
_Q_CONVERT(__m128i, x, _mm_cvttpd_epi32, __m128d, x, cvttpd2dq)
_Q_UPDATE(__m128, x, _mm_cvtsd_ss, __m128d, x, cvtsd2ss)
_Q_UPDATE(__m128d, x, _mm_cvtss_sd, __m128, x, cvtss2sd)
_Q_DEFINE1(__m128i, _mm_cvtsi32_si128, int, _Q_MAKE(__v4si, __a))
_Q_DEFINE1(__m128i, _mm_cvtsi64_si128, long long, _Q_MAKE(__v2di, __a))
_Q_DEFINE1(int, _mm_cvtsi128_si32, __m128i, ((__v4si)__a)[0])
_Q_DEFINE1(long long, _mm_cvtsi128_si64, __m128i, __a[0])

/* Making integer vectors */

_Q_SETTERS(__m128i, _mm_set_epi8, _mm_setr_epi8, 16, char, __v16qi)
_Q_SETTERS(__m128i, _mm_set_epi16, _mm_setr_epi16, 8, short, __v8hi)
_Q_SETTERS(__m128i, _mm_set_epi32, _mm_setr_epi32, 4, int, __v4si)
_Q_DEFINE2(__m128i, _mm_set_epi64x, long long, _Q_MAKE(__v2di, __b, __a))
_Q_INLINE __m128i _mm_setzero_si128(void) { return _Q_MAKE(__m128i, 0); }
_Q_DEFINE1(__m128i, _mm_set1_epi8, char, _Q_MAKE(__v16qi, 0) | __a)
_Q_DEFINE1(__m128i, _mm_set1_epi16, short, _Q_MAKE(__v8hi, 0) | __a)
_Q_DEFINE1(__m128i, _mm_set1_epi32, int, _Q_MAKE(__v4si, 0) | __a)
_Q_DEFINE1(__m128i, _mm_set1_epi64x, long long, _Q_MAKE(__v2di, 0) | __a)
_Q_DEFINE1(__m128i, _mm_move_epi64, __m128i, _Q_MAKE(__v2di, __a[0]))

_Q_LOAD(__m128i, _mm_load_si128, __m128i, __m128i)
_Q_LOAD(__m128i, _mm_loadu_si128, __m128i_u, __m128i_u)
_Q_DEFINE1(__m128i, _mm_loadu_si16, void const *, _Q_MAKE(__v8hi, *(__q_short const *)__a))
_Q_DEFINE1(__m128i, _mm_loadu_si32, void const *, _Q_MAKE(__v4si, *(__q_int const *)__a))
_Q_DEFINE1(__m128i, _mm_loadu_si64, void const *, _Q_MAKE(__v2di, *(__q_long const *)__a))
_Q_DEFINE1(__m128i, _mm_loadl_epi64, __m128i_u const *, _mm_loadu_si64(__a))
_Q_STORE(__m128i, _mm_store_si128, __m128i, __m128i)
_Q_STORE(__m128i, _mm_storeu_si128, __m128i_u, __m128i_u)
_Q_INLINE void _mm_storeu_si16(void *__p, __m128i __a) { *(__q_short *)__p = ((__v8hi)__a)[0]; }
_Q_INLINE void _mm_storeu_si32(void *__p, __m128i __a) { *(__q_int *)__p = ((__v4si)__a)[0]; }
_Q_INLINE void _mm_storeu_si64(void *__p, __m128i __a) { *(__q_long *)__p = __a[0]; }
_Q_INLINE void _mm_storel_epi64(__m128i_u *__p, __m128i __a) { _mm_storeu_si64(__p, __a); }
_Q_INLINE void _mm_stream_si128(__m128i *__p, __m128i __a) { _mm_stream_ps((float *)__p, (__m128)__a); }
_Q_INLINE void _mm_stream_si32(int *__p, int __a) { __asm__("movnti {%1, %0|%0, %1}" : "=m"(*__p) : "r"(__a)); }
_Q_INLINE void _mm_stream_si64(long long *__p, long long __a) { __asm__("movnti {%1, %0|%0, %1}" : "=m"(*__p) : "r"(__a)); }
_Q_INLINE void _mm_maskmoveu_si128(__m128i __a, __m128i __mask, char *__p) {
  __asm__ __volatile__("maskmovdqu {%1, %0|%0, %1}" : : "x"(__a), "x"(__mask), "D"(__p) : "memory");
}

/* Integer arithmetic */

_Q_OPERATOR(__m128i, _mm_add_epi8, __v16qu, +)
_Q_OPERATOR(__m128i, _mm_add_epi16, __v8hu, +)
_Q_OPERATOR(__m128i, _mm_add_epi32, __v4su, +)
_Q_OPERATOR(__m128i, _mm_add_epi64, __v2du, +)
_Q_OPERATOR(__m128i, _mm_sub_epi8, __v16qu, -)
_Q_OPERATOR(__m128i, _mm_sub_epi16, __v8hu, -)
_Q_OPERATOR(__m128i, _mm_sub_epi32, __v4su, -)
_Q_OPERATOR(__m128i, _mm_sub_epi64, __v2du, -)
_Q_OPERATOR(__m128i, _mm_mullo_epi16, __v8hu, *)
_Q_OPERATOR(__m128i, _mm_and_si128, __v2du, &)
_Q_OPERATOR(__m128i, _mm_or_si128, __v2du, |)
_Q_OPERATOR(__m128i, _mm_xor_si128, __v2du, ^)
_Q_OPERATOR(__m128i, _mm_cmpeq_epi8, __v16qs, ==)
_Q_OPERATOR(__m128i, _mm_cmpeq_epi16, __v8hi, ==)
_Q_OPERATOR(__m128i, _mm_cmpeq_epi32, __v4si, ==)
_Q_OPERATOR(__m128i, _mm_cmpgt_epi8, __v16qs, >)
_Q_OPERATOR(__m128i, _mm_cmpgt_epi16, __v8hi, >)
_Q_OPERATOR(__m128i, _mm_cmpgt_epi32, __v4si, >)
_Q_OPERATOR(__m128i, _mm_cmplt_epi8, __v16qs, <)
_Q_OPERATOR(__m128i, _mm_cmplt_epi16, __v8hi, <)
_Q_OPERATOR(__m128i, _mm_cmplt_epi32, __v4si, <)
_Q_BINARY(__m128i, _mm_andnot_si128, pandn)
_Q_BINARY(__m128i, _mm_adds_epi8, paddsb)
_Q_BINARY(__m128i, _mm_adds_epi16, paddsw)
_Q_BINARY(__m128i, _mm_adds_epu8, paddusb)
_Q_BINARY(__m128i, _mm_adds_epu16, paddusw)
_Q_BINARY(__m128i, _mm_subs_epi8, psubsb)
_Q_BINARY(__m128i, _mm_subs_epi16, psubsw)
_Q_BINARY(__m128i, _mm_subs_epu8, psubusb)
_Q_BINARY(__m128i, _mm_subs_epu16, psubusw)
_Q_BINARY(__m128i, _mm_avg_epu8, pavgb)
_Q_BINARY(__m128i, _mm_avg_epu16, pavgw)
_Q_BINARY(__m128i, _mm_madd_epi16, pmaddwd)
_Q_BINARY(__m128i, _mm_mulhi_epi16, pmulhw)
_Q_BINARY(__m128i, _mm_mulhi_epu16, pmulhuw)
_Q_BINARY(__m128i, _mm_mul_epu32, pmuludq)
_Q_BINARY(__m128i, _mm_sad_epu8, psadbw)
_Q_BINARY(__m128i, _mm_max_epi16, pmaxsw)
_Q_BINARY(__m128i, _mm_min_epi16, pminsw)
_Q_BINARY(__m128i, _mm_max_epu8, pmaxub)
_Q_BINARY(__m128i, _mm_min_epu8, pminub)
_Q_CONVERT(int, r, _mm_movemask_epi8, __m128i, x, pmovmskb)

/* Shifts. A count that is too large shifts every bit out. */

#define _Q_SHIFT(by_vector, by_number, instruction, lanes, op, bits)                             \
  _Q_BINARY(__m128i, by_vector, instruction)                                                     \
  _Q_INLINE __m128i by_number(__m128i __a, int __n) {                                            \
    if (__builtin_constant_p(__n) && (unsigned)__n < bits) return (__m128i)((lanes)__a op __n);  \
    return by_vector(__a, _mm_cvtsi32_si128(__n));                                               \
  }
_Q_SHIFT(_mm_sll_epi16, _mm_slli_epi16, psllw, __v8hu, <<, 16)
_Q_SHIFT(_mm_sll_epi32, _mm_slli_epi32, pslld, __v4su, <<, 32)
_Q_SHIFT(_mm_sll_epi64, _mm_slli_epi64, psllq, __v2du, <<, 64)
_Q_SHIFT(_mm_srl_epi16, _mm_srli_epi16, psrlw, __v8hu, >>, 16)
_Q_SHIFT(_mm_srl_epi32, _mm_srli_epi32, psrld, __v4su, >>, 32)
_Q_SHIFT(_mm_srl_epi64, _mm_srli_epi64, psrlq, __v2du, >>, 64)
_Q_SHIFT(_mm_sra_epi16, _mm_srai_epi16, psraw, __v8hi, >>, 16)
_Q_SHIFT(_mm_sra_epi32, _mm_srai_epi32, psrad, __v4si, >>, 32)

/* Moving lanes */

_Q_BINARY(__m128i, _mm_packs_epi16, packsswb)
_Q_BINARY(__m128i, _mm_packs_epi32, packssdw)
_Q_BINARY(__m128i, _mm_packus_epi16, packuswb)
_Q_BINARY(__m128i, _mm_unpacklo_epi8, punpcklbw)
_Q_BINARY(__m128i, _mm_unpacklo_epi16, punpcklwd)
_Q_BINARY(__m128i, _mm_unpacklo_epi32, punpckldq)
_Q_BINARY(__m128i, _mm_unpacklo_epi64, punpcklqdq)
_Q_BINARY(__m128i, _mm_unpackhi_epi8, punpckhbw)
_Q_BINARY(__m128i, _mm_unpackhi_epi16, punpckhwd)
_Q_BINARY(__m128i, _mm_unpackhi_epi32, punpckhdq)
_Q_BINARY(__m128i, _mm_unpackhi_epi64, punpckhqdq)

#define _Q_LANE_ACCESS(type, extract, insert, scalar, lanes, count)                                   \
  _Q_INLINE scalar extract(type __a, int __i) { return (scalar)((lanes)__a)[__i & (count - 1)]; }     \
  _Q_INLINE type insert(type __a, scalar __b, int __i) {                                              \
    lanes __r = (lanes)__a;                                                                           \
    __r[__i & (count - 1)] = __b;                                                                     \
    return (type)__r;                                                                                 \
  }
_Q_LANE_ACCESS(__m128i, _mm_extract_epi16, _mm_insert_epi16, int, __v8hu, 8)

_Q_INLINE void _mm_lfence(void) { __builtin_ia32_lfence(); }
_Q_INLINE void _mm_mfence(void) { __builtin_ia32_mfence(); }
_Q_INLINE void _mm_clflush(void const *__p) { __asm__ __volatile__("clflush %0" : : "m"(*(char const *)__p) : "memory"); }

/* What SSE and SSE2 added for MMX's vectors */

_Q_ALIAS1(__m128i, _mm_movpi64_epi64, __m64, __q_widen)
_Q_ALIAS1(__m64, _mm_movepi64_pi64, __m128i, __q_low)
_Q_ALIAS2(__m128i, _mm_setr_epi64, __m64, __q_join)
_Q_DEFINE2(__m128i, _mm_set_epi64, __m64, __q_join(__b, __a))
_Q_DEFINE1(__m128i, _mm_set1_epi64, __m64, __q_join(__a, __a))
_Q_MMX(avg_pu8, pavgb) _Q_MMX(avg_pu16, pavgw) _Q_MMX(mulhi_pu16, pmulhuw) _Q_MMX(mul_su32, pmuludq)
_Q_MMX(max_pi16, pmaxsw) _Q_MMX(max_pu8, pmaxub) _Q_MMX(min_pi16, pminsw) _Q_MMX(min_pu8, pminub)
_Q_MMX(sad_pu8, psadbw)
_Q_LANE_ACCESS(__m64, __q_extract_pi16, _mm_insert_pi16, int, __v4hi, 4)
_Q_INLINE int _mm_extract_pi16(__m64 __a, int __i) { return (unsigned short)__q_extract_pi16(__a, __i); }
_Q_DEFINE1(int, _mm_movemask_pi8, __m64, _mm_movemask_epi8(__q_widen(__a)))
_Q_INLINE void _mm_stream_pi(__m64 *__p, __m64 __a) { _mm_stream_si64((long long *)__p, (long long)__a); }
_Q_INLINE void _mm_maskmove_si64(__m64 __a, __m64 __mask, char *__p) {
  int __i;
  for (__i = 0; __i < 8; __i++) {
    if (((__v8qi)__mask)[__i] & 0x80) __p[__i] = ((__v8qi)__a)[__i];
  }
}

_Q_DEFINE1(__m128d, _mm_cvtpi32_pd, __m64, _mm_cvtepi32_pd(__q_widen(__a)))
_Q_DEFINE1(__m64, _mm_cvtpd_pi32, __m128d, __q_low(_mm_cvtpd_epi32(__a)))
_Q_DEFINE1(__m64, _mm_cvttpd_pi32, __m128d, __q_low(_mm_cvttpd_epi32(__a)))
_Q_DEFINE1(__m64, _mm_cvtps_pi32, __m128, __q_low(_mm_cvtps_epi32(_mm_movelh_ps(__a, __a))))
_Q_DEFINE1(__m64, _mm_cvttps_pi32, __m128, __q_low(_mm_cvttps_epi32(_mm_movelh_ps(__a, __a))))
_Q_DEFINE1(__m64, _mm_cvtps_pi16, __m128, __q_low(_mm_packs_epi32(_mm_cvtps_epi32(__a), _mm_setzero_si128())))
_Q_DEFINE1(__m64, _mm_cvtps_pi8, __m128, _mm_packs_pi16(_mm_cvtps_pi16(__a), _mm_setzero_si64()))
_Q_DEFINE2(__m128, _mm_cvtpi32x2_ps, __m64, _mm_cvtepi32_ps(__q_join(__a, __b)))
_Q_INLINE __m128 _mm_cvtpi32_ps(__m128 __a, __m64 __b) {
  return (__m128)_mm_move_sd((__m128d)__a, (__m128d)_mm_cvtepi32_ps(__q_widen(__b)));
}
#define _Q_FOUR_TO_FLOATS(name, lanes) \
  _Q_INLINE __m128 name(__m64 __a) { lanes __r = (lanes)__q_widen(__a); return _mm_setr_ps(__r[0], __r[1], __r[2], __r[3]); }
_Q_FOUR_TO_FLOATS(_mm_cvtpi8_ps, __v16qs)
_Q_FOUR_TO_FLOATS(_mm_cvtpu8_ps, __v16qu)
_Q_FOUR_TO_FLOATS(_mm_cvtpi16_ps, __v8hi)
_Q_FOUR_TO_FLOATS(_mm_cvtpu16_ps, __v8hu)
