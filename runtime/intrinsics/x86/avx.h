/* AVX, FMA and F16C: 256-bit vectors, and floating-point arithmetic on them. */

/* The body of a function that works on each half. `step` is the arguments for one, given the halves' type and number. */
#define _Q_BY_HALVES(result, half, op, step, from) \
  {                                                \
    result __r;                                    \
    _Q_PART(half, __r, 0) = op(step(from, 0));     \
    _Q_PART(half, __r, 1) = op(step(from, 1));     \
    return __r;                                    \
  }
#define _Q_A(half, n) _Q_PART(half, __a, n)
#define _Q_AB(half, n) _Q_A(half, n), _Q_PART(half, __b, n)
#define _Q_ABC(half, n) _Q_AB(half, n), _Q_PART(half, __c, n)
#define _Q_A_SAME(half, n) _Q_A(half, n), __b
#define _Q_SAME(half, n) __a
#define _Q_HALVES1(type, half, name, op) _Q_INLINE type name(type __a) _Q_BY_HALVES(type, half, op, _Q_A, half)
#define _Q_HALVES2(type, half, name, op) _Q_INLINE type name(type __a, type __b) _Q_BY_HALVES(type, half, op, _Q_AB, half)
#define _Q_HALVES3(type, half, name, op) \
  _Q_INLINE type name(type __a, type __b, type __c) _Q_BY_HALVES(type, half, op, _Q_ABC, half)
#define _Q_REPEAT(type, half, name, op, from) _Q_INLINE type name(from __a) _Q_BY_HALVES(type, half, op, _Q_SAME, half)

/* Halves and memory, for each of the three types. */

#define _Q_FAMILY256(type, half, m128, name256, zero_extend, pointee, pointee_u, half_pointee)                         \
  _Q_INLINE type _mm256_setr_##m128(half __a, half __b) {                                                             \
    type __r;                                                                                                         \
    _Q_PART(half, __r, 0) = __a, _Q_PART(half, __r, 1) = __b;                                                         \
    return __r;                                                                                                       \
  }                                                                                                                   \
  _Q_DEFINE2(type, _mm256_set_##m128, half, _mm256_setr_##m128(__b, __a))                                             \
  _Q_INLINE type _mm256_setzero_##name256(void) { return _mm256_setr_##m128(_Q_MAKE(half, 0), _Q_MAKE(half, 0)); }    \
  _Q_INLINE half _mm256_extractf128_##name256(type __a, int __i) { return __i & 1 ? _Q_A(half, 1) : _Q_A(half, 0); }  \
  _Q_INLINE type _mm256_insertf128_##name256(type __a, half __b, int __i) {                                           \
    return __i & 1 ? _mm256_setr_##m128(_Q_A(half, 0), __b) : _mm256_setr_##m128(__b, _Q_A(half, 1));                 \
  }                                                                                                                   \
  _Q_INLINE half __q_pick_##m128(type __a, type __b, int __i) {                                                       \
    return __i & 8 ? _Q_MAKE(half, 0) : _mm256_extractf128_##name256(__i & 2 ? __b : __a, __i);                       \
  }                                                                                                                   \
  _Q_INLINE type _mm256_permute2f128_##name256(type __a, type __b, int __i) {                                         \
    return _mm256_setr_##m128(__q_pick_##m128(__a, __b, __i), __q_pick_##m128(__a, __b, __i >> 4));                   \
  }                                                                                                                   \
  _Q_INLINE type _mm256_loadu2_##m128(half_pointee const *__high, half_pointee const *__low) {                        \
    return _mm256_setr_##m128(*(half##_u const *)__low, *(half##_u const *)__high);                                   \
  }                                                                                                                   \
  _Q_INLINE void _mm256_storeu2_##m128(half_pointee *__high, half_pointee *__low, type __a) {                         \
    *(half##_u *)__low = _Q_A(half, 0), *(half##_u *)__high = _Q_A(half, 1);                                          \
  }                                                                                                                   \
  _Q_INLINE type _mm256_loadu_##name256(pointee_u const *__p) {                                                       \
    return _mm256_setr_##m128(((half##_u const *)__p)[0], ((half##_u const *)__p)[1]);                                \
  }                                                                                                                   \
  _Q_INLINE void _mm256_storeu_##name256(pointee_u *__p, type __a) {                                                  \
    ((half##_u *)__p)[0] = _Q_A(half, 0), ((half##_u *)__p)[1] = _Q_A(half, 1);                                       \
  }                                                                                                                   \
  _Q_INLINE type _mm256_load_##name256(pointee const *__p) { return _mm256_loadu_##name256(__p); }                    \
  _Q_INLINE void _mm256_store_##name256(pointee *__p, type __a) { _mm256_storeu_##name256(__p, __a); }                \
  _Q_INLINE void _mm256_stream_##name256(pointee *__p, type __a) {                                                    \
    _mm_stream_ps((float *)__p, _Q_A(__m128, 0)), _mm_stream_ps((float *)__p + 4, _Q_A(__m128, 1));                   \
  }                                                                                                                   \
  _Q_DEFINE1(type, zero_extend, half, _mm256_setr_##m128(__a, _Q_MAKE(half, 0)))

_Q_FAMILY256(__m256, __m128, m128, ps, _mm256_zextps128_ps256, float, float, float)
_Q_FAMILY256(__m256d, __m128d, m128d, pd, _mm256_zextpd128_pd256, double, double, double)
_Q_FAMILY256(__m256i, __m128i, m128i, si256, _mm256_zextsi128_si256, __m256i, __m256i_u, __m128i_u)
_Q_DEFINE1(__m128, _mm256_castps256_ps128, __m256, _Q_A(__m128, 0))
_Q_DEFINE1(__m128d, _mm256_castpd256_pd128, __m256d, _Q_A(__m128d, 0))
_Q_DEFINE1(__m128i, _mm256_castsi256_si128, __m256i, _Q_A(__m128i, 0))
_Q_DEFINE1(__m256, _mm256_castpd_ps, __m256d, __a)
_Q_DEFINE1(__m256, _mm256_castsi256_ps, __m256i, __a)
_Q_DEFINE1(__m256d, _mm256_castps_pd, __m256, __a)
_Q_DEFINE1(__m256d, _mm256_castsi256_pd, __m256i, __a)
_Q_DEFINE1(__m256i, _mm256_castps_si256, __m256, __a)
_Q_DEFINE1(__m256i, _mm256_castpd_si256, __m256d, __a)
_Q_DEFINE1(float, _mm256_cvtss_f32, __m256, __a[0])
_Q_DEFINE1(double, _mm256_cvtsd_f64, __m256d, __a[0])
_Q_DEFINE1(int, _mm256_cvtsi256_si32, __m256i, __a[0])

/* Compiled code never uses the upper halves of the registers, so it has nothing to clear. */
_Q_INLINE void _mm256_zeroupper(void) {}

/* Making vectors */

_Q_SETTERS(__m256, _mm256_set_ps, _mm256_setr_ps, 8, float, __v8sf)
_Q_SETTERS(__m256d, _mm256_set_pd, _mm256_setr_pd, 4, double, __v4df)
_Q_SETTERS(__m256i, _mm256_set_epi8, _mm256_setr_epi8, 32, char, __v32qi)
_Q_SETTERS(__m256i, _mm256_set_epi16, _mm256_setr_epi16, 16, short, __v16hi)
_Q_SETTERS(__m256i, _mm256_set_epi32, _mm256_setr_epi32, 8, int, __v8si)
_Q_SETTERS(__m256i, _mm256_set_epi64x, _mm256_setr_epi64x, 4, long long, __v4di)
_Q_REPEAT(__m256, __m128, _mm256_set1_ps, _mm_set1_ps, float)
_Q_REPEAT(__m256d, __m128d, _mm256_set1_pd, _mm_set1_pd, double)
_Q_REPEAT(__m256i, __m128i, _mm256_set1_epi8, _mm_set1_epi8, char)
_Q_REPEAT(__m256i, __m128i, _mm256_set1_epi16, _mm_set1_epi16, short)
_Q_REPEAT(__m256i, __m128i, _mm256_set1_epi32, _mm_set1_epi32, int)
_Q_REPEAT(__m256i, __m128i, _mm256_set1_epi64x, _mm_set1_epi64x, long long)
_Q_REPEAT(__m256, __m128, _mm256_broadcast_ss, _mm_load1_ps, float const *)
_Q_REPEAT(__m256d, __m128d, _mm256_broadcast_sd, _mm_load1_pd, double const *)
_Q_REPEAT(__m256, __m128, _mm256_broadcast_ps, *(__m128_u const *), __m128 const *)
_Q_REPEAT(__m256d, __m128d, _mm256_broadcast_pd, *(__m128d_u const *), __m128d const *)
_Q_LANE_ACCESS(__m256i, _mm256_extract_epi8, _mm256_insert_epi8, int, __v32qu, 32)
_Q_LANE_ACCESS(__m256i, _mm256_extract_epi16, _mm256_insert_epi16, int, __v16hu, 16)
_Q_LANE_ACCESS(__m256i, _mm256_extract_epi32, _mm256_insert_epi32, int, __v8si, 8)
_Q_LANE_ACCESS(__m256i, _mm256_extract_epi64, _mm256_insert_epi64, long long, __v4di, 4)

/* Loads and stores of the lanes whose mask is negative. The others' memory is not touched. */
#define _Q_MASKED_MEMORY(type, half, name, lane, instruction)                                                     \
  _Q_INLINE half _mm_maskload_##name(lane const *__p, __m128i __a) {                                              \
    half __r;                                                                                                     \
    __asm__(#instruction " {%2, %1, %0|%0, %1, %2}" : "=x"(__r) : "x"(__a), "m"(*(half##_u const *)__p));         \
    return __r;                                                                                                   \
  }                                                                                                               \
  _Q_INLINE void _mm_maskstore_##name(lane *__p, __m128i __a, half __b) {                                         \
    __asm__(#instruction " {%2, %1, %0|%0, %1, %2}" : "+m"(*(half##_u *)__p) : "x"(__a), "x"(__b));               \
  }                                                                                                               \
  _Q_INLINE type _mm256_maskload_##name(lane const *__p, __m256i __a)                                             \
  _Q_BY_HALVES(type, half, _mm_maskload_##name, _Q_PLACE_A, __m128i)                                              \
  _Q_INLINE void _mm256_maskstore_##name(lane *__p, __m256i __a, type __b) {                                      \
    _mm_maskstore_##name(_Q_PLACE_A(__m128i, 0), _Q_PART(half, __b, 0));                                          \
    _mm_maskstore_##name(_Q_PLACE_A(__m128i, 1), _Q_PART(half, __b, 1));                                          \
  }
#define _Q_PLACE_A(half, n) __p + n * sizeof(half) / sizeof *__p, _Q_A(half, n)
_Q_MASKED_MEMORY(__m256, __m128, ps, float, vmaskmovps)
_Q_MASKED_MEMORY(__m256d, __m128d, pd, double, vmaskmovpd)

/* Arithmetic */

#define _Q_FLOAT256(count, ps, pd)                              \
  _Q_HALVES##count(__m256, __m128, _mm256_##ps, _mm_##ps)       \
  _Q_HALVES##count(__m256d, __m128d, _mm256_##pd, _mm_##pd)
_Q_FLOAT256(2, add_ps, add_pd)
_Q_FLOAT256(2, sub_ps, sub_pd)
_Q_FLOAT256(2, mul_ps, mul_pd)
_Q_FLOAT256(2, div_ps, div_pd)
_Q_FLOAT256(2, min_ps, min_pd)
_Q_FLOAT256(2, max_ps, max_pd)
_Q_FLOAT256(2, and_ps, and_pd)
_Q_FLOAT256(2, andnot_ps, andnot_pd)
_Q_FLOAT256(2, or_ps, or_pd)
_Q_FLOAT256(2, xor_ps, xor_pd)
_Q_FLOAT256(2, addsub_ps, addsub_pd)
_Q_FLOAT256(2, hadd_ps, hadd_pd)
_Q_FLOAT256(2, hsub_ps, hsub_pd)
_Q_FLOAT256(2, unpacklo_ps, unpacklo_pd)
_Q_FLOAT256(2, unpackhi_ps, unpackhi_pd)
_Q_FLOAT256(3, blendv_ps, blendv_pd)
_Q_FLOAT256(1, sqrt_ps, sqrt_pd)
_Q_FLOAT256(1, moveldup_ps, movedup_pd)
_Q_HALVES1(__m256, __m128, _mm256_movehdup_ps, _mm_movehdup_ps)
_Q_HALVES1(__m256, __m128, _mm256_rcp_ps, _mm_rcp_ps)
_Q_HALVES1(__m256, __m128, _mm256_rsqrt_ps, _mm_rsqrt_ps)

#define _Q_FUSED(type, name, instruction)                                              \
  _Q_INLINE type name(type __a, type __b, type __c) {                                  \
    __asm__(#instruction " {%2, %1, %0|%0, %1, %2}" : "+x"(__a) : "x"(__b), "x"(__c)); \
    return __a;                                                                        \
  }
#define _Q_FUSED_VECTORS(name)                           \
  _Q_FUSED(__m128, _mm_##name##_ps, v##name##213ps)      \
  _Q_FUSED(__m128d, _mm_##name##_pd, v##name##213pd)     \
  _Q_FLOAT256(3, name##_ps, name##_pd)
#define _Q_FUSED_SCALARS(name) \
  _Q_FUSED(__m128, _mm_##name##_ss, v##name##213ss) _Q_FUSED(__m128d, _mm_##name##_sd, v##name##213sd)
_Q_FUSED_VECTORS(fmadd) _Q_FUSED_SCALARS(fmadd)
_Q_FUSED_VECTORS(fmsub) _Q_FUSED_SCALARS(fmsub)
_Q_FUSED_VECTORS(fnmadd) _Q_FUSED_SCALARS(fnmadd)
_Q_FUSED_VECTORS(fnmsub) _Q_FUSED_SCALARS(fnmsub)
_Q_FUSED_VECTORS(fmaddsub)
_Q_FUSED_VECTORS(fmsubadd)

/* Comparisons */

_Q_DEFINE1(int, _mm256_movemask_ps, __m256, _mm_movemask_ps(_Q_A(__m128, 0)) | _mm_movemask_ps(_Q_A(__m128, 1)) << 4)
_Q_DEFINE1(int, _mm256_movemask_pd, __m256d, _mm_movemask_pd(_Q_A(__m128d, 0)) | _mm_movemask_pd(_Q_A(__m128d, 1)) << 2)
_Q_DEFINE2(int, _mm256_testz_si256, __m256i, _mm_testz_si128(_Q_AB(__m128i, 0)) & _mm_testz_si128(_Q_AB(__m128i, 1)))
_Q_DEFINE2(int, _mm256_testc_si256, __m256i, _mm_testc_si128(_Q_AB(__m128i, 0)) & _mm_testc_si128(_Q_AB(__m128i, 1)))
_Q_DEFINE2(int, _mm256_testnzc_si256, __m256i, !(_mm256_testz_si256(__a, __b) | _mm256_testc_si256(__a, __b)))
#define _Q_SIGN_TESTS(type, prefix, p)                                                              \
  _Q_DEFINE2(int, prefix##_testz_##p, type, !prefix##_movemask_##p(prefix##_and_##p(__a, __b)))     \
  _Q_DEFINE2(int, prefix##_testc_##p, type, !prefix##_movemask_##p(prefix##_andnot_##p(__a, __b)))  \
  _Q_DEFINE2(int, prefix##_testnzc_##p, type, !(prefix##_testz_##p(__a, __b) | prefix##_testc_##p(__a, __b)))
_Q_SIGN_TESTS(__m128, _mm, ps)
_Q_SIGN_TESTS(__m128d, _mm, pd)
_Q_SIGN_TESTS(__m256, _mm256, ps)
_Q_SIGN_TESTS(__m256d, _mm256, pd)

/* Moving lanes */

_Q_THREE_OPERANDS(__m128, x, _mm_permutevar_ps, __m128i, vpermilps)
_Q_THREE_OPERANDS(__m128d, x, _mm_permutevar_pd, __m128i, vpermilpd)
#define _Q_A_INDICES(half, n) _Q_A(half, n), _Q_PART(__m128i, __b, n)
_Q_INLINE __m256 _mm256_permutevar_ps(__m256 __a, __m256i __b)
_Q_BY_HALVES(__m256, __m128, _mm_permutevar_ps, _Q_A_INDICES, __m128)
_Q_INLINE __m256d _mm256_permutevar_pd(__m256d __a, __m256i __b)
_Q_BY_HALVES(__m256d, __m128d, _mm_permutevar_pd, _Q_A_INDICES, __m128d)

/* Conversions */

#define _Q_A_EIGHT_BYTES(half, n) (half)_mm_srli_si128((__m128i)__a, n * 8)
#define _Q_CONVERT256(result, half, name, type, step, from) \
  _Q_INLINE result _mm256_##name(type __a) _Q_BY_HALVES(result, half, _mm_##name, step, from)
#define _Q_NARROW256(result, name) \
  _Q_DEFINE1(result, _mm256_##name, __m256d, _mm_movelh_ps((__m128)_mm_##name(_Q_A(__m128d, 0)), (__m128)_mm_##name(_Q_A(__m128d, 1))))
_Q_CONVERT(__m128, x, _mm_cvtph_ps, __m128i, x, vcvtph2ps)
_Q_CONVERT256(__m256, __m128, cvtepi32_ps, __m256i, _Q_A, __m128i)
_Q_CONVERT256(__m256i, __m128i, cvtps_epi32, __m256, _Q_A, __m128)
_Q_CONVERT256(__m256i, __m128i, cvttps_epi32, __m256, _Q_A, __m128)
_Q_CONVERT256(__m256d, __m128d, cvtepi32_pd, __m128i, _Q_A_EIGHT_BYTES, __m128i)
_Q_CONVERT256(__m256d, __m128d, cvtps_pd, __m128, _Q_A_EIGHT_BYTES, __m128)
_Q_CONVERT256(__m256, __m128, cvtph_ps, __m128i, _Q_A_EIGHT_BYTES, __m128i)
_Q_NARROW256(__m128, cvtpd_ps)
_Q_NARROW256(__m128i, cvtpd_epi32)
_Q_NARROW256(__m128i, cvttpd_epi32)
_Q_DEFINE1(float, _cvtsh_ss, unsigned short, _mm_cvtph_ps(_mm_cvtsi32_si128(__a))[0])
