/* AVX2: integer arithmetic on 256-bit vectors. */

_Q_THREE_OPERANDS(__m128i, x, _mm_sllv_epi32, __m128i, vpsllvd)
_Q_THREE_OPERANDS(__m128i, x, _mm_sllv_epi64, __m128i, vpsllvq)
_Q_THREE_OPERANDS(__m128i, x, _mm_srlv_epi32, __m128i, vpsrlvd)
_Q_THREE_OPERANDS(__m128i, x, _mm_srlv_epi64, __m128i, vpsrlvq)
_Q_THREE_OPERANDS(__m128i, x, _mm_srav_epi32, __m128i, vpsravd)

/* Calls `define(name, bits of a result's lane)` for what AVX2 and AVX-512 both do in each 128 bits separately. */
#define _Q_FOR_EACH_BINARY(define)                                                                                  \
  define(add_epi8, 8) define(add_epi16, 16) define(add_epi32, 32) define(add_epi64, 64)                             \
  define(sub_epi8, 8) define(sub_epi16, 16) define(sub_epi32, 32) define(sub_epi64, 64)                             \
  define(adds_epi8, 8) define(adds_epi16, 16) define(adds_epu8, 8) define(adds_epu16, 16)                           \
  define(subs_epi8, 8) define(subs_epi16, 16) define(subs_epu8, 8) define(subs_epu16, 16)                           \
  define(max_epi8, 8) define(max_epi16, 16) define(max_epi32, 32)                                                   \
  define(max_epu8, 8) define(max_epu16, 16) define(max_epu32, 32)                                                   \
  define(min_epi8, 8) define(min_epi16, 16) define(min_epi32, 32)                                                   \
  define(min_epu8, 8) define(min_epu16, 16) define(min_epu32, 32)                                                   \
  define(mullo_epi16, 16) define(mullo_epi32, 32) define(mul_epi32, 64) define(mul_epu32, 64)                       \
  define(mulhi_epi16, 16) define(mulhi_epu16, 16) define(mulhrs_epi16, 16)                                          \
  define(madd_epi16, 32) define(maddubs_epi16, 16) define(avg_epu8, 8) define(avg_epu16, 16)                        \
  define(packs_epi16, 8) define(packs_epi32, 16) define(packus_epi16, 8) define(packus_epi32, 16)                   \
  define(unpacklo_epi8, 8) define(unpacklo_epi16, 16) define(unpacklo_epi32, 32) define(unpacklo_epi64, 64)         \
  define(unpackhi_epi8, 8) define(unpackhi_epi16, 16) define(unpackhi_epi32, 32) define(unpackhi_epi64, 64)         \
  define(sllv_epi32, 32) define(sllv_epi64, 64) define(srlv_epi32, 32) define(srlv_epi64, 64)                       \
  define(srav_epi32, 32) define(shuffle_epi8, 8)
#define _Q_FOR_EACH_SHIFT(define)                                                                   \
  define(sll_epi16, slli_epi16, 16) define(sll_epi32, slli_epi32, 32) define(sll_epi64, slli_epi64, 64)         \
  define(srl_epi16, srli_epi16, 16) define(srl_epi32, srli_epi32, 32) define(srl_epi64, srli_epi64, 64)         \
  define(sra_epi16, srai_epi16, 16) define(sra_epi32, srai_epi32, 32)

#define _Q_BINARY256(name, bits) _Q_HALVES2(__m256i, __m128i, _mm256_##name, _mm_##name)
#define _Q_WITH_SAME(type, half, name, op, second) \
  _Q_INLINE type name(type __a, second __b) _Q_BY_HALVES(type, half, op, _Q_A_SAME, half)
#define _Q_SHIFT256(by_vector, by_number, bits)                                   \
  _Q_WITH_SAME(__m256i, __m128i, _mm256_##by_vector, _mm_##by_vector, __m128i)    \
  _Q_WITH_SAME(__m256i, __m128i, _mm256_##by_number, _mm_##by_number, int)
_Q_FOR_EACH_BINARY(_Q_BINARY256)
_Q_FOR_EACH_SHIFT(_Q_SHIFT256)
_Q_BINARY256(cmpeq_epi8, 8) _Q_BINARY256(cmpeq_epi16, 16) _Q_BINARY256(cmpeq_epi32, 32) _Q_BINARY256(cmpeq_epi64, 64)
_Q_BINARY256(cmpgt_epi8, 8) _Q_BINARY256(cmpgt_epi16, 16) _Q_BINARY256(cmpgt_epi32, 32) _Q_BINARY256(cmpgt_epi64, 64)
_Q_BINARY256(sign_epi8, 8) _Q_BINARY256(sign_epi16, 16) _Q_BINARY256(sign_epi32, 32) _Q_BINARY256(sad_epu8, 64)
_Q_BINARY256(hadd_epi16, 16) _Q_BINARY256(hadd_epi32, 32) _Q_BINARY256(hadds_epi16, 16)
_Q_BINARY256(hsub_epi16, 16) _Q_BINARY256(hsub_epi32, 32) _Q_BINARY256(hsubs_epi16, 16)
_Q_HALVES2(__m256i, __m128i, _mm256_and_si256, _mm_and_si128)
_Q_HALVES2(__m256i, __m128i, _mm256_andnot_si256, _mm_andnot_si128)
_Q_HALVES2(__m256i, __m128i, _mm256_or_si256, _mm_or_si128)
_Q_HALVES2(__m256i, __m128i, _mm256_xor_si256, _mm_xor_si128)
_Q_HALVES1(__m256i, __m128i, _mm256_abs_epi8, _mm_abs_epi8)
_Q_HALVES1(__m256i, __m128i, _mm256_abs_epi16, _mm_abs_epi16)
_Q_HALVES1(__m256i, __m128i, _mm256_abs_epi32, _mm_abs_epi32)
_Q_HALVES3(__m256i, __m128i, _mm256_blendv_epi8, _mm_blendv_epi8)
_Q_DEFINE1(int, _mm256_movemask_epi8, __m256i,
           _mm_movemask_epi8(_Q_A(__m128i, 0)) | (unsigned)_mm_movemask_epi8(_Q_A(__m128i, 1)) << 16)

_Q_MASKED_MEMORY(__m256i, __m128i, epi32, int, vpmaskmovd)
_Q_MASKED_MEMORY(__m256i, __m128i, epi64, long long, vpmaskmovq)

#define _Q_BROADCAST(type, half, name, set, lanes)                          \
  _Q_DEFINE1(half, _mm_##name, half, _mm_##set(((lanes)__a)[0]))            \
  _Q_REPEAT(type, half, _mm256_##name, _mm_##name, half)
_Q_BROADCAST(__m256i, __m128i, broadcastb_epi8, set1_epi8, __v16qi)
_Q_BROADCAST(__m256i, __m128i, broadcastw_epi16, set1_epi16, __v8hi)
_Q_BROADCAST(__m256i, __m128i, broadcastd_epi32, set1_epi32, __v4si)
_Q_BROADCAST(__m256i, __m128i, broadcastq_epi64, set1_epi64x, __v2di)
_Q_BROADCAST(__m256, __m128, broadcastss_ps, set1_ps, __v4sf)
_Q_BROADCAST(__m256d, __m128d, broadcastsd_pd, set1_pd, __v2df)
_Q_DEFINE1(__m256i, _mm256_broadcastsi128_si256, __m128i, _mm256_setr_m128i(__a, __a))

#define _Q_WIDEN256(name, from, to) \
  _Q_DEFINE1(__m256i, _mm256_##name, __m128i, _mm256_setr_m128i(_mm_##name(__a), _mm_##name(_mm_srli_si128(__a, 16 * from / to))))
#define _Q_WIDEN256_BOTH(from, to) \
  _Q_WIDEN256(cvtepi##from##_epi##to, from, to) _Q_WIDEN256(cvtepu##from##_epi##to, from, to)
_Q_WIDEN256_BOTH(8, 16) _Q_WIDEN256_BOTH(8, 32) _Q_WIDEN256_BOTH(8, 64)
_Q_WIDEN256_BOTH(16, 32) _Q_WIDEN256_BOTH(16, 64) _Q_WIDEN256_BOTH(32, 64)

/* Lanes that cross the halves */

_Q_INLINE __m256i _mm256_permute4x64_epi64(__m256i __a, int __i) {
  return _mm256_setr_m128i(_Q_MAKE(__m128i, __a[__i & 3], __a[__i >> 2 & 3]),
                           _Q_MAKE(__m128i, __a[__i >> 4 & 3], __a[__i >> 6 & 3]));
}
_Q_INLINE __m128 __q_permute8(__m256 __a, __m128i __b) {
  return _mm_blendv_ps(_mm_permutevar_ps(_Q_A(__m128, 0), __b), _mm_permutevar_ps(_Q_A(__m128, 1), __b),
                       (__m128)_mm_slli_epi32(__b, 29));
}
_Q_INLINE __m256 _mm256_permutevar8x32_ps(__m256 __a, __m256i __b) {
  return _mm256_setr_m128(__q_permute8(__a, _Q_PART(__m128i, __b, 0)), __q_permute8(__a, _Q_PART(__m128i, __b, 1)));
}
_Q_DEFINE2(__m256i, _mm256_permutevar8x32_epi32, __m256i, _mm256_permutevar8x32_ps((__m256)__a, __b))

/* Gathering. There are as many lanes as both the indices and the result have; any others are zero. */

#define _Q_GATHER(type, plain, masked, pointee, lane, indices, index, count)                                   \
  _Q_INLINE type masked(type __a, pointee const *__p, indices __b, type __mask, int __scale) {                 \
    type __r = {0};                                                                                            \
    int __i;                                                                                                   \
    for (__i = 0; __i < count; __i++) {                                                                        \
      char const *__place = (char const *)__p + (long long)_Q_PART(index, __b, __i) * __scale;                 \
      _Q_PART(lane, __r, __i) = _Q_PART(lane, __mask, __i) < 0 ? *(lane const *)__place : _Q_PART(lane, __a, __i); \
    }                                                                                                          \
    return __r;                                                                                                \
  }                                                                                                            \
  _Q_INLINE type plain(pointee const *__p, indices __b, int __scale) {                                         \
    type __zero = {0};                                                                                         \
    return masked(__zero, __p, __b, (type)(__zero == __zero), __scale);                                        \
  }
#define _Q_GATHERS(prefix, type, bits, name, pointee, lane, indices, index, count) \
  _Q_GATHER(type, prefix##_i##bits##gather_##name, prefix##_mask_i##bits##gather_##name, pointee, lane, indices, index, count)
#define _Q_GATHERS32(type, half, name, pointee)                            \
  _Q_GATHERS(_mm, half, 32, name, pointee, __q_int, __m128i, __q_int, 4)   \
  _Q_GATHERS(_mm, half, 64, name, pointee, __q_int, __m128i, __q_long, 2)  \
  _Q_GATHERS(_mm256, type, 32, name, pointee, __q_int, __m256i, __q_int, 8) \
  _Q_GATHERS(_mm256, half, 64, name, pointee, __q_int, __m256i, __q_long, 4)
#define _Q_GATHERS64(type, half, name, pointee)                             \
  _Q_GATHERS(_mm, half, 32, name, pointee, __q_long, __m128i, __q_int, 2)   \
  _Q_GATHERS(_mm, half, 64, name, pointee, __q_long, __m128i, __q_long, 2)  \
  _Q_GATHERS(_mm256, type, 32, name, pointee, __q_long, __m128i, __q_int, 4) \
  _Q_GATHERS(_mm256, type, 64, name, pointee, __q_long, __m256i, __q_long, 4)
_Q_GATHERS32(__m256i, __m128i, epi32, int)
_Q_GATHERS32(__m256, __m128, ps, float)
_Q_GATHERS64(__m256i, __m128i, epi64, long long)
_Q_GATHERS64(__m256d, __m128d, pd, double)
