/* SSE: vectors of four floats. */

_Q_INLINE __m128 _mm_setr_ps(float __a, float __b, float __c, float __d) { return _Q_MAKE(__m128, __a, __b, __c, __d); }
_Q_INLINE __m128 _mm_set_ps(float __d, float __c, float __b, float __a) { return _Q_MAKE(__m128, __a, __b, __c, __d); }
_Q_INLINE __m128 _mm_setzero_ps(void) { return _Q_MAKE(__m128, 0); }
_Q_DEFINE1(__m128, _mm_set1_ps, float, _Q_MAKE(__m128, __a, __a, __a, __a))
_Q_DEFINE1(__m128, _mm_set_ss, float, _Q_MAKE(__m128, __a))
_Q_DEFINE1(float, _mm_cvtss_f32, __m128, __a[0])

_Q_BINARY(__m128, _mm_unpacklo_ps, unpcklps)
_Q_BINARY(__m128, _mm_unpackhi_ps, unpckhps)
_Q_BINARY(__m128, _mm_movelh_ps, movlhps)
_Q_BINARY(__m128, _mm_movehl_ps, movhlps)
_Q_BINARY(__m128, _mm_move_ss, movss)
_Q_CONVERT(int, r, _mm_movemask_ps, __m128, x, movmskps)

_Q_LOAD(__m128, _mm_load_ps, float, __m128)
_Q_LOAD(__m128, _mm_loadu_ps, float, __m128_u)
_Q_DEFINE1(__m128, _mm_load_ss, float const *, _mm_set_ss(*(__q_float const *)__a))
_Q_DEFINE1(__m128, _mm_load1_ps, float const *, _mm_set1_ps(*(__q_float const *)__a))
_Q_DEFINE1(__m128, _mm_loadr_ps, float const *, _mm_set_ps(__a[0], __a[1], __a[2], __a[3]))
_Q_STORE(__m128, _mm_store_ps, float, __m128)
_Q_STORE(__m128, _mm_storeu_ps, float, __m128_u)
_Q_INLINE void _mm_store_ss(float *__p, __m128 __a) { *(__q_float *)__p = __a[0]; }
_Q_INLINE void _mm_store1_ps(float *__p, __m128 __a) { _mm_store_ps(__p, _mm_set1_ps(__a[0])); }
_Q_INLINE void _mm_storer_ps(float *__p, __m128 __a) { _mm_store_ps(__p, _mm_shuffle_ps(__a, __a, 0x1b)); }
_Q_INLINE void _mm_stream_ps(float *__p, __m128 __a) { __asm__("movntps {%1, %0|%0, %1}" : "=m"(*(__m128 *)__p) : "x"(__a)); }
_Q_INLINE void _mm_storel_pi(__m64 *__p, __m128 __a) { *(__q_long *)__p = ((__v2di)__a)[0]; }
_Q_INLINE void _mm_storeh_pi(__m64 *__p, __m128 __a) { *(__q_long *)__p = ((__v2di)__a)[1]; }
_Q_INLINE __m128 _mm_loadl_pi(__m128 __a, __m64 const *__p) {
  return (__m128)_Q_MAKE(__v2di, *(__q_long const *)__p, ((__v2di)__a)[1]);
}
_Q_INLINE __m128 _mm_loadh_pi(__m128 __a, __m64 const *__p) {
  return (__m128)_Q_MAKE(__v2di, ((__v2di)__a)[0], *(__q_long const *)__p);
}

/* What floats and doubles have in common. `p` and `s` are the suffixes for all lanes and for the first. */
#define _Q_FLOAT_COMPARISON(type, p, s, name, mirror)                          \
  _Q_BINARY(type, _mm_cmp##name##_##p, cmp##name##p)                           \
  _Q_BINARY(type, _mm_cmp##name##_##s, cmp##name##s)                           \
  _Q_DEFINE2(type, _mm_cmp##mirror##_##p, type, _mm_cmp##name##_##p(__b, __a)) \
  _Q_DEFINE2(type, _mm_cmp##mirror##_##s, type, _mm_move_##s(__a, _mm_cmp##name##_##s(__b, __a)))
#define _Q_FLOAT_TEST(type, s, name, op)                          \
  _Q_DEFINE2(int, _mm_comi##name##_##s, type, __a[0] op __b[0])   \
  _Q_DEFINE2(int, _mm_ucomi##name##_##s, type, __a[0] op __b[0])
#define _Q_FLOAT_FAMILY(type, p, s)                                                                       \
  _Q_OPERATOR(type, _mm_add_##p, type, +) _Q_BINARY(type, _mm_add_##s, add##s)                            \
  _Q_OPERATOR(type, _mm_sub_##p, type, -) _Q_BINARY(type, _mm_sub_##s, sub##s)                            \
  _Q_OPERATOR(type, _mm_mul_##p, type, *) _Q_BINARY(type, _mm_mul_##s, mul##s)                            \
  _Q_OPERATOR(type, _mm_div_##p, type, /) _Q_BINARY(type, _mm_div_##s, div##s)                            \
  _Q_BINARY(type, _mm_min_##p, min##p) _Q_BINARY(type, _mm_min_##s, min##s)                               \
  _Q_BINARY(type, _mm_max_##p, max##p) _Q_BINARY(type, _mm_max_##s, max##s)                               \
  _Q_UNARY(type, _mm_sqrt_##p, sqrt##p)                                                                   \
  _Q_OPERATOR(type, _mm_and_##p, __v2du, &) _Q_OPERATOR(type, _mm_or_##p, __v2du, |)                      \
  _Q_OPERATOR(type, _mm_xor_##p, __v2du, ^) _Q_BINARY(type, _mm_andnot_##p, andn##p)                      \
  _Q_BINARY(type, _mm_cmpeq_##p, cmpeq##p) _Q_BINARY(type, _mm_cmpeq_##s, cmpeq##s)                       \
  _Q_BINARY(type, _mm_cmpneq_##p, cmpneq##p) _Q_BINARY(type, _mm_cmpneq_##s, cmpneq##s)                   \
  _Q_BINARY(type, _mm_cmpord_##p, cmpord##p) _Q_BINARY(type, _mm_cmpord_##s, cmpord##s)                   \
  _Q_BINARY(type, _mm_cmpunord_##p, cmpunord##p) _Q_BINARY(type, _mm_cmpunord_##s, cmpunord##s)           \
  _Q_FLOAT_COMPARISON(type, p, s, lt, gt) _Q_FLOAT_COMPARISON(type, p, s, nlt, ngt)                       \
  _Q_FLOAT_COMPARISON(type, p, s, le, ge) _Q_FLOAT_COMPARISON(type, p, s, nle, nge)                       \
  _Q_FLOAT_TEST(type, s, eq, ==) _Q_FLOAT_TEST(type, s, lt, <) _Q_FLOAT_TEST(type, s, le, <=)             \
  _Q_FLOAT_TEST(type, s, neq, !=) _Q_FLOAT_TEST(type, s, gt, >) _Q_FLOAT_TEST(type, s, ge, >=)            \
  _Q_CONVERT(int, r, _mm_cvt##s##_si32, type, x, cvt##s##2si)                                             \
  _Q_CONVERT(int, r, _mm_cvtt##s##_si32, type, x, cvtt##s##2si)                                           \
  _Q_CONVERT(long long, r, _mm_cvt##s##_si64, type, x, cvt##s##2si)                                       \
  _Q_CONVERT(long long, r, _mm_cvtt##s##_si64, type, x, cvtt##s##2si)                                     \
  _Q_UPDATE(type, x, _mm_cvtsi32_##s, int, r, cvtsi2##s)                                                  \
  _Q_UPDATE(type, x, _mm_cvtsi64_##s, long long, r, cvtsi2##s)

_Q_FLOAT_FAMILY(__m128, ps, ss)
_Q_UNARY(__m128, _mm_rcp_ps, rcpps)
_Q_UNARY(__m128, _mm_rsqrt_ps, rsqrtps)
_Q_DEFINE1(__m128, _mm_sqrt_ss, __m128, _mm_move_ss(__a, _mm_sqrt_ps(_mm_set1_ps(__a[0]))))
_Q_DEFINE1(__m128, _mm_rcp_ss, __m128, _mm_move_ss(__a, _mm_rcp_ps(__a)))
_Q_DEFINE1(__m128, _mm_rsqrt_ss, __m128, _mm_move_ss(__a, _mm_rsqrt_ps(__a)))

_Q_INLINE void _mm_sfence(void) { __builtin_ia32_sfence(); }
_Q_INLINE void _mm_pause(void) { __asm__ __volatile__("pause" : : : "memory"); }

/* The control and status register. */
_Q_INLINE unsigned _mm_getcsr(void) {
  unsigned __r;
  __asm__ __volatile__("stmxcsr %0" : "=m"(__r));
  return __r;
}
_Q_INLINE void _mm_setcsr(unsigned __a) { __asm__ __volatile__("ldmxcsr %0" : : "m"(__a) : "memory"); }
