/* AVX-512: making vectors, masks, memory and comparisons. */

_Q_INLINE __m512i _mm512_setzero_si512(void) { return _Q_ZERO(512); }
_Q_SETTERS(__m512i, _mm512_set_epi8, __q_setr512_epi8, 64, char, __v64qi)
_Q_SETTERS(__m512i, _mm512_set_epi16, __q_setr512_epi16, 32, short, __v32hi)
_Q_SETTERS(__m512i, _mm512_set_epi32, _mm512_setr_epi32, 16, int, __v16si)
_Q_SETTERS(__m512i, _mm512_set_epi64, _mm512_setr_epi64, 8, long long, __v8di)
_Q_REPEAT(__m512i, __m256i, _mm512_set1_epi8, _mm256_set1_epi8, char)
_Q_REPEAT(__m512i, __m256i, _mm512_set1_epi16, _mm256_set1_epi16, short)
_Q_REPEAT(__m512i, __m256i, _mm512_set1_epi32, _mm256_set1_epi32, int)
_Q_REPEAT(__m512i, __m256i, _mm512_set1_epi64, _mm256_set1_epi64x, long long)
_Q_DEFINE1(__m512i, _mm512_loadu_si512, void const *, *(__m512i_u const *)__a)
_Q_STORE(__m512i, _mm512_storeu_si512, void, __m512i_u)
#define _Q_SPLAT(w, bits, value) ((_Q_T(w))(_Q_AS(w, u##bits, _Q_ZERO(w)) | (__q_u##bits)(value)))

/* Arithmetic on masks */

#define _Q_MASK_FAMILY(bits, word, word_bits)                                                                         \
  _Q_DEFINE1(word, _cvtmask##bits##_u##word_bits, __mmask##bits, __a)                                                 \
  _Q_DEFINE1(__mmask##bits, _cvtu##word_bits##_mask##bits, word, __a)                                                 \
  _Q_DEFINE1(__mmask##bits, _load_mask##bits, __mmask##bits *, *__a)                                                  \
  _Q_STORE(__mmask##bits, _store_mask##bits, __mmask##bits, __mmask##bits)                                            \
  _Q_DEFINE1(__mmask##bits, _knot_mask##bits, __mmask##bits, ~__a)                                                    \
  _Q_DEFINE2(__mmask##bits, _kadd_mask##bits, __mmask##bits, __a + __b)                                               \
  _Q_DEFINE2(__mmask##bits, _kand_mask##bits, __mmask##bits, __a & __b)                                               \
  _Q_DEFINE2(__mmask##bits, _kandn_mask##bits, __mmask##bits, ~__a & __b)                                             \
  _Q_DEFINE2(__mmask##bits, _kor_mask##bits, __mmask##bits, __a | __b)                                                \
  _Q_DEFINE2(__mmask##bits, _kxor_mask##bits, __mmask##bits, __a ^ __b)                                               \
  _Q_DEFINE2(__mmask##bits, _kxnor_mask##bits, __mmask##bits, ~(__a ^ __b))                                           \
  _Q_DEFINE2(unsigned char, _ktestz_mask##bits##_u8, __mmask##bits, !(__a & __b))                                     \
  _Q_DEFINE2(unsigned char, _ktestc_mask##bits##_u8, __mmask##bits, !(~__a & __b))                                    \
  _Q_DEFINE2(unsigned char, _kortestz_mask##bits##_u8, __mmask##bits, !(__a | __b))                                   \
  _Q_DEFINE2(unsigned char, _kortestc_mask##bits##_u8, __mmask##bits, !_knot_mask##bits(__a | __b))                   \
  _Q_INLINE __mmask##bits _kshiftli_mask##bits(__mmask##bits __a, unsigned __n) { return __n < bits ? __a << __n : 0; } \
  _Q_INLINE __mmask##bits _kshiftri_mask##bits(__mmask##bits __a, unsigned __n) { return __n < bits ? __a >> __n : 0; }
_Q_MASK_FAMILY(8, unsigned, 32)
_Q_MASK_FAMILY(16, unsigned, 32)
_Q_MASK_FAMILY(32, unsigned, 32)
_Q_MASK_FAMILY(64, unsigned long long, 64)
_Q_ALIAS1(__mmask16, _mm512_knot, __mmask16, _knot_mask16)
_Q_ALIAS2(__mmask16, _mm512_kand, __mmask16, _kand_mask16)
_Q_ALIAS2(__mmask16, _mm512_kandn, __mmask16, _kandn_mask16)
_Q_ALIAS2(__mmask16, _mm512_kor, __mmask16, _kor_mask16)
_Q_ALIAS2(__mmask16, _mm512_kxor, __mmask16, _kxor_mask16)
_Q_ALIAS2(__mmask16, _mm512_kxnor, __mmask16, _kxnor_mask16)
_Q_ALIAS2(int, _mm512_kortestz, __mmask16, _kortestz_mask16_u8)
_Q_ALIAS2(int, _mm512_kortestc, __mmask16, _kortestc_mask16_u8)
_Q_DEFINE1(__mmask16, _mm512_kmov, __mmask16, __a)
_Q_DEFINE1(__mmask16, _mm512_int2mask, int, __a)
_Q_DEFINE1(int, _mm512_mask2int, __mmask16, __a)
_Q_DEFINE2(__mmask16, _mm512_kunpackb, __mmask16, __a << 8 | (__mmask8)__b)
_Q_DEFINE2(__mmask32, _mm512_kunpackw, __mmask32, __a << 16 | (__mmask16)__b)
_Q_DEFINE2(__mmask64, _mm512_kunpackd, __mmask64, __a << 32 | (__mmask32)__b)

/* Between masks and vectors whose lanes are all ones or all zeros */

#define _Q_SPREAD(bits, lanes, copies, ...)                     \
  _Q_INLINE __m128i _mm_movm_epi##bits(_Q_K(128, bits) __k) {   \
    lanes __bit = {__VA_ARGS__};                                \
    return (__m128i)(((lanes)copies & __bit) == __bit);         \
  }
_Q_SPREAD(8, __v16qu, _Q_MAKE(__v2du, (__k & 255) * 0x0101010101010101ULL, (__k >> 8) * 0x0101010101010101ULL),
          1, 2, 4, 8, 16, 32, 64, 128, 1, 2, 4, 8, 16, 32, 64, 128)
_Q_SPREAD(16, __v8hu, _mm_set1_epi16(__k), 1, 2, 4, 8, 16, 32, 64, 128)
_Q_SPREAD(32, __v4su, _mm_set1_epi32(__k), 1, 2, 4, 8)
_Q_SPREAD(64, __v4su, _mm_set1_epi32(__k), 1, 1, 2, 2)
_Q_DEFINE1(__mmask16, _mm_movepi8_mask, __m128i, _mm_movemask_epi8(__a))
_Q_DEFINE1(__mmask8, _mm_movepi16_mask, __m128i, _mm_movemask_epi8(_mm_packs_epi16(__a, __a)))
_Q_DEFINE1(__mmask8, _mm_movepi32_mask, __m128i, _mm_movemask_ps((__m128)__a))
_Q_DEFINE1(__mmask8, _mm_movepi64_mask, __m128i, _mm_movemask_pd((__m128d)__a))

/* Comparisons are done on 128 bits, where they are instructions. */
#define _Q_COMPARE128(name, kind, bits, op) \
  _Q_DEFINE2(_Q_K(128, bits), _mm_##name##_mask, __m128i, _mm_movepi##bits##_mask((__m128i)(_Q_AS(128, kind, __a) op _Q_AS(128, kind, __b))))
#define _Q_JOIN_MASKS(w, half, bits, name, step) \
  (_Q_N(half, name)(step(_Q_T(half), 0)) | (__mmask64)_Q_N(half, name)(step(_Q_T(half), 1)) << half / bits)
#define _Q_WIDEN_COMPARISON(w, half, name, bits) \
  _Q_DEFINE2(_Q_K(w, bits), _Q_N(w, name), _Q_T(w), _Q_JOIN_MASKS(w, half, bits, name, _Q_AB))
#define _Q_WIDEN_MASKS(w, half, bits)                                                                     \
  _Q_DEFINE1(_Q_K(w, bits), _Q_N(w, movepi##bits##_mask), _Q_T(w), _Q_JOIN_MASKS(w, half, bits, movepi##bits##_mask, _Q_A)) \
  _Q_INLINE _Q_T(w) _Q_N(w, movm_epi##bits)(_Q_K(w, bits) __k)                                            \
  _Q_BY_HALVES(_Q_T(w), _Q_T(half), _Q_N(half, movm_epi##bits), _Q_HALF_MASK, half / bits)
#define _Q_HALF_MASK(count, n) __k >> n * (count)
#define _Q_MASKED_COMPARISON(w, name, bits)                                                       \
  _Q_INLINE _Q_K(w, bits) _Q_N(w, mask_##name)(_Q_K(w, bits) __k, _Q_T(w) __a, _Q_T(w) __b) {     \
    return __k & _Q_N(w, name)(__a, __b);                                                         \
  }
#define _Q_COMPARISON(name, kind, bits, op)             \
  _Q_COMPARE128(name, kind, bits, op)                   \
  _Q_WIDEN_COMPARISON(256, 128, name##_mask, bits)      \
  _Q_WIDEN_COMPARISON(512, 256, name##_mask, bits)      \
  _Q_EACH_WIDTH(_Q_MASKED_COMPARISON, name##_mask, bits)
#define _Q_BY_PREDICATE(w, kind, bits)                                                                                 \
  _Q_INLINE _Q_K(w, bits) _Q_N(w, cmp_ep##kind##_mask)(_Q_T(w) __a, _Q_T(w) __b, int __n) {                            \
    _Q_K(w, bits) __r = 0;                                                                                             \
    if ((__n & 3) == _MM_CMPINT_EQ) __r = _Q_N(w, cmpeq_ep##kind##_mask)(__a, __b);                                    \
    if ((__n & 3) == _MM_CMPINT_LT) __r = _Q_N(w, cmplt_ep##kind##_mask)(__a, __b);                                    \
    if ((__n & 3) == _MM_CMPINT_LE) __r = _Q_N(w, cmple_ep##kind##_mask)(__a, __b);                                    \
    return __n & 4 ? __r ^ _Q_ALL >> (64 - w / bits) : __r;                                                            \
  }                                                                                                                    \
  _Q_INLINE _Q_K(w, bits) _Q_N(w, mask_cmp_ep##kind##_mask)(_Q_K(w, bits) __k, _Q_T(w) __a, _Q_T(w) __b, int __n) {    \
    return __k & _Q_N(w, cmp_ep##kind##_mask)(__a, __b, __n);                                                          \
  }
#define _Q_ORDER(kind, bits)                                                                        \
  _Q_COMPARISON(cmpeq_ep##kind, kind, bits, ==) _Q_COMPARISON(cmpneq_ep##kind, kind, bits, !=)      \
  _Q_COMPARISON(cmplt_ep##kind, kind, bits, <) _Q_COMPARISON(cmple_ep##kind, kind, bits, <=)        \
  _Q_COMPARISON(cmpgt_ep##kind, kind, bits, >) _Q_COMPARISON(cmpge_ep##kind, kind, bits, >=)        \
  _Q_EACH_WIDTH(_Q_BY_PREDICATE, kind, bits)

/* Selecting lanes. Memory whose lane is off is not touched. */
#define _Q_SELECTING(w, bits, scalar)                                                                                  \
  _Q_DEFINE2(_Q_K(w, bits), _Q_N(w, test_epi##bits##_mask), _Q_T(w), _Q_N(w, cmpneq_epi##bits##_mask)(__a & __b, _Q_ZERO(w))) \
  _Q_DEFINE2(_Q_K(w, bits), _Q_N(w, testn_epi##bits##_mask), _Q_T(w), _Q_N(w, cmpeq_epi##bits##_mask)(__a & __b, _Q_ZERO(w))) \
  _Q_MASKED_COMPARISON(w, test_epi##bits##_mask, bits)                                                                 \
  _Q_MASKED_COMPARISON(w, testn_epi##bits##_mask, bits)                                                                \
  _Q_INLINE _Q_T(w) _Q_N(w, maskz_mov_epi##bits)(_Q_K(w, bits) __k, _Q_T(w) __a) {                                     \
    return __a & _Q_N(w, movm_epi##bits)(__k);                                                                         \
  }                                                                                                                    \
  _Q_INLINE _Q_T(w) _Q_N(w, mask_mov_epi##bits)(_Q_T(w) __s, _Q_K(w, bits) __k, _Q_T(w) __a) {                         \
    return __s ^ _Q_N(w, maskz_mov_epi##bits)(__k, __s ^ __a);                                                         \
  }                                                                                                                    \
  _Q_INLINE _Q_T(w) _Q_N(w, mask_blend_epi##bits)(_Q_K(w, bits) __k, _Q_T(w) __a, _Q_T(w) __b) {                       \
    return _Q_N(w, mask_mov_epi##bits)(__a, __k, __b);                                                                 \
  }                                                                                                                    \
  _Q_MASKED_AS(w, set1_epi##bits, bits, (scalar __a), _Q_SPLAT(w, bits, __a))                                          \
  _Q_DEFINE1(_Q_T(w), _Q_N(w, loadu_epi##bits), void const *, *(__m##w##i_u const *)__a)                               \
  _Q_DEFINE1(_Q_T(w), _Q_N(w, load_epi##bits), void const *, *(__m##w##i const *)__a)                                  \
  _Q_STORE(_Q_T(w), _Q_N(w, storeu_epi##bits), void, __m##w##i_u)                                                      \
  _Q_STORE(_Q_T(w), _Q_N(w, store_epi##bits), void, __m##w##i)                                                         \
  _Q_MASKED_MEMORY512(w, bits, loadu, storeu, __i)                                                                     \
  _Q_MASKED_MEMORY512(w, bits, load, store, __i)                                                                       \
  _Q_MASKED_MEMORY512(w, bits, expandloadu, compressstoreu, __j++)                                                     \
  _Q_INLINE _Q_T(w) _Q_N(w, mask_expand_epi##bits)(_Q_T(w) __s, _Q_K(w, bits) __k, _Q_T(w) __a) {                      \
    return _Q_N(w, mask_expandloadu_epi##bits)(__s, __k, &__a);                                                        \
  }                                                                                                                    \
  _Q_INLINE _Q_T(w) _Q_N(w, mask_compress_epi##bits)(_Q_T(w) __s, _Q_K(w, bits) __k, _Q_T(w) __a) {                    \
    return _Q_N(w, mask_compressstoreu_epi##bits)(&__s, __k, __a), __s;                                                \
  }                                                                                                                    \
  _Q_ZEROING(w, expand_epi##bits, bits, _Q_T(w))                                                                       \
  _Q_ZEROING(w, compress_epi##bits, bits, _Q_T(w))
#define _Q_ZEROING(w, name, bits, type) \
  _Q_INLINE _Q_T(w) _Q_N(w, maskz_##name)(_Q_K(w, bits) __k, type __a) { return _Q_N(w, mask_##name)(_Q_ZERO(w), __k, __a); }
#define _Q_MASKED_MEMORY512(w, bits, load, store, index)                                                               \
  _Q_INLINE _Q_T(w) _Q_N(w, mask_##load##_epi##bits)(_Q_T(w) __s, _Q_K(w, bits) __k, void const *__p)                  \
  _Q_BY_LANES(w, w / bits, _Q_LANE(i##bits, __r) = _Q_IS_ON ? ((__q_i##bits const *)__p)[index] : _Q_LANE(i##bits, __s)) \
  _Q_ZEROING(w, load##_epi##bits, bits, void const *)                                                                  \
  _Q_INLINE void _Q_N(w, mask_##store##_epi##bits)(void *__p, _Q_K(w, bits) __k, _Q_T(w) __a) {                        \
    int __i, __j = 0;                                                                                                  \
    _Q_FOR_LANES(w / bits) if (_Q_IS_ON) ((__q_i##bits *)__p)[index] = _Q_LANE(i##bits, __a);                          \
    (void)__j;                                                                                                         \
  }

/* The forms of an operation that merge `value` into `__s`, and that clear the lanes which are off. */
#define _Q_MASKED_AS(w, name, bits, params, value)                                              \
  _Q_INLINE _Q_T(w) _Q_N(w, mask_##name)(_Q_T(w) __s, _Q_K(w, bits) __k, _Q_OPEN params) {      \
    return _Q_N(w, mask_mov_epi##bits)(__s, __k, value);                                        \
  }                                                                                             \
  _Q_MASKZ_AS(w, name, bits, params, value)
#define _Q_MASKZ_AS(w, name, bits, params, value) \
  _Q_INLINE _Q_T(w) _Q_N(w, maskz_##name)(_Q_K(w, bits) __k, _Q_OPEN params) { return _Q_N(w, maskz_mov_epi##bits)(__k, value); }
#define _Q_MASKED1(w, name, bits, type) _Q_MASKED_AS(w, name, bits, (type __a), _Q_N(w, name)(__a))
#define _Q_MASKED2(w, name, bits, type) _Q_MASKED_AS(w, name, bits, (_Q_T(w) __a, type __b), _Q_N(w, name)(__a, __b))
#define _Q_MASKED_WITH_IMMEDIATE(w, name, bits) \
  _Q_MASKED_AS(w, name, bits, (_Q_T(w) __a, _Q_T(w) __b, int __n), _Q_N(w, name)(__a, __b, __n))
/* With three vectors, the first is also the one that is merged into. */
#define _Q_MASKED3(w, name, bits, more_params, more_arguments)                                                         \
  _Q_INLINE _Q_T(w) _Q_N(w, mask_##name)(_Q_T(w) __a, _Q_K(w, bits) __k, _Q_T(w) __b, _Q_T(w) __c _Q_OPEN more_params) { \
    return _Q_N(w, mask_mov_epi##bits)(__a, __k, _Q_N(w, name)(__a, __b, __c _Q_OPEN more_arguments));                 \
  }                                                                                                                    \
  _Q_MASKZ_AS(w, name, bits, (_Q_T(w) __a, _Q_T(w) __b, _Q_T(w) __c _Q_OPEN more_params),                              \
              _Q_N(w, name)(__a, __b, __c _Q_OPEN more_arguments))

#define _Q_LANES_OF(bits, scalar)                                       \
  _Q_WIDEN_MASKS(256, 128, bits) _Q_WIDEN_MASKS(512, 256, bits)         \
  _Q_ORDER(i##bits, bits) _Q_ORDER(u##bits, bits)                       \
  _Q_SELECTING(128, bits, scalar) _Q_SELECTING(256, bits, scalar) _Q_SELECTING(512, bits, scalar)
_Q_LANES_OF(8, char)
_Q_LANES_OF(16, short)
_Q_LANES_OF(32, int)
_Q_LANES_OF(64, long long)
