/* AVX-512: moving lanes, changing their size, gathering and scattering. */

/* Pieces of a vector: `name` is like i32x4, and a piece has `piece` bits. */

#define _Q_BROADCAST_FIRST(w, name, bits, source, size) \
  _Q_DEFINE1(_Q_T(w), _Q_N(w, name), source, _Q_SPLAT(w, size, _Q_A(__q_u##size, 0)))
#define _Q_BROADCAST_LANE(name, bits) \
  _Q_BROADCAST_FIRST(512, name, bits, __m128i, bits) _Q_EACH_WIDTH(_Q_MASKED1, name, bits, __m128i)
_Q_BROADCAST_LANE(broadcastb_epi8, 8)
_Q_BROADCAST_LANE(broadcastw_epi16, 16)
_Q_BROADCAST_LANE(broadcastd_epi32, 32)
_Q_BROADCAST_LANE(broadcastq_epi64, 64)
_Q_EACH_WIDTH(_Q_BROADCAST_FIRST, broadcast_i32x2, 32, __m128i, 64)
_Q_EACH_WIDTH(_Q_MASKED1, broadcast_i32x2, 32, __m128i)

#define _Q_PIECES(w, name, bits, piece)                                                                                \
  _Q_INLINE _Q_T(w) _Q_N(w, broadcast_##name)(_Q_T(piece) __a) _Q_BY_LANES(w, w / piece, _Q_PART(_Q_T(piece), __r, __i) = __a) \
  _Q_MASKED1(w, broadcast_##name, bits, _Q_T(piece))                                                                   \
  _Q_INLINE _Q_T(w) _Q_N(w, insert##name)(_Q_T(w) __a, _Q_T(piece) __b, int __n) {                                     \
    return _Q_A(_Q_T(piece), __n & (w / piece - 1)) = __b, __a;                                                        \
  }                                                                                                                    \
  _Q_MASKED_AS(w, insert##name, bits, (_Q_T(w) __a, _Q_T(piece) __b, int __n), _Q_N(w, insert##name)(__a, __b, __n))   \
  _Q_INLINE _Q_T(piece) _Q_N(w, extract##name##_epi##bits)(_Q_T(w) __a, int __n) {                                     \
    return _Q_A(_Q_T(piece), __n & (w / piece - 1));                                                                   \
  }                                                                                                                    \
  _Q_INLINE _Q_T(piece) _Q_N(w, mask_extract##name##_epi##bits)(_Q_T(piece) __s, __mmask8 __k, _Q_T(w) __a, int __n) { \
    return _Q_N(piece, mask_mov_epi##bits)(__s, __k, _Q_N(w, extract##name##_epi##bits)(__a, __n));                    \
  }                                                                                                                    \
  _Q_INLINE _Q_T(piece) _Q_N(w, maskz_extract##name##_epi##bits)(__mmask8 __k, _Q_T(w) __a, int __n) {                 \
    return _Q_N(w, mask_extract##name##_epi##bits)(_Q_ZERO(piece), __k, __a, __n);                                     \
  }
_Q_EACH_WIDE(_Q_PIECES, i32x4, 32, 128)
_Q_EACH_WIDE(_Q_PIECES, i64x2, 64, 128)
_Q_PIECES(512, i32x8, 32, 256)
_Q_PIECES(512, i64x4, 64, 256)
_Q_DEFINE1(int, _mm512_cvtsi512_si32, __m512i, __a[0])
_Q_DEFINE1(__m128i, _mm512_castsi512_si128, __m512i, _Q_A(__m128i, 0))
_Q_DEFINE1(__m256i, _mm512_castsi512_si256, __m512i, _Q_A(__m256i, 0))
_Q_DEFINE1(__m512i, _mm512_zextsi128_si512, __m128i, _mm512_inserti32x4(_Q_ZERO(512), __a, 0))
_Q_DEFINE1(__m512i, _mm512_zextsi256_si512, __m256i, _mm512_inserti64x4(_Q_ZERO(512), __a, 0))
#define _Q_SET4(name, order, lane, broadcast, setr) \
  _Q_INLINE __m512i _mm512_##name(order(lane, __e)) { return _mm512_##broadcast(setr(_Q_UP4(, __e))); }
_Q_SET4(set4_epi32, _Q_DOWN4, int, broadcast_i32x4, _mm_setr_epi32)
_Q_SET4(setr4_epi32, _Q_UP4, int, broadcast_i32x4, _mm_setr_epi32)
_Q_SET4(set4_epi64, _Q_DOWN4, long long, broadcast_i64x4, _mm256_setr_epi64x)
_Q_SET4(setr4_epi64, _Q_UP4, long long, broadcast_i64x4, _mm256_setr_epi64x)

/* Permutations */

/* The low half comes from `__a` and the high half from `__b`; each piece has w / 256 bits of `__n`. */
#define _Q_PICK_PIECE(w, from, n) _Q_PART(__m128i, __r, n) = _Q_PART(__m128i, from, __n >> (n) * (w / 256) & (w / 128 - 1))
#define _Q_SHUFFLE_PIECES(w, name, bits)                                                             \
  _Q_INLINE _Q_T(w) _Q_N(w, name)(_Q_T(w) __a, _Q_T(w) __b, int __n)                                 \
  _Q_BY_LANES(w, w / 256, _Q_PICK_PIECE(w, __a, __i); _Q_PICK_PIECE(w, __b, __i + w / 256))          \
  _Q_MASKED_WITH_IMMEDIATE(w, name, bits)
_Q_EACH_WIDE(_Q_SHUFFLE_PIECES, shuffle_i32x4, 32)
_Q_EACH_WIDE(_Q_SHUFFLE_PIECES, shuffle_i64x2, 64)

_Q_INLINE __m256i _mm256_permutex_epi64(__m256i __a, int __n) { return _mm256_permute4x64_epi64(__a, __n); }
_Q_WITH_SAME(__m512i, __m256i, _mm512_permutex_epi64, _mm256_permutex_epi64, int)
_Q_EACH_WIDE(_Q_MASKED2, permutex_epi64, 64, int)

/* Lane `index` of `low` followed by `high`. */
#define _Q_OF_PAIR(w, bits, low, high, index) \
  _Q_PART(__q_u##bits, *((index) & w / bits ? &high : &low), (index) & (w / bits - 1))
#define _Q_PERMUTE(w, bits)                                                                                            \
  _Q_INLINE _Q_T(w) _Q_N(w, permutexvar_epi##bits)(_Q_T(w) __b, _Q_T(w) __a)                                           \
  _Q_BY_LANES(w, w / bits, _Q_LANE(u##bits, __r) = _Q_A(__q_u##bits, _Q_LANE(u##bits, __b) % (w / bits)))              \
  _Q_MASKED_BINARY(w, permutexvar_epi##bits, bits)                                                                     \
  _Q_INLINE _Q_T(w) _Q_N(w, permutex2var_epi##bits)(_Q_T(w) __a, _Q_T(w) __b, _Q_T(w) __c)                             \
  _Q_BY_LANES(w, w / bits, _Q_LANE(u##bits, __r) = _Q_OF_PAIR(w, bits, __a, __c, _Q_LANE(u##bits, __b)))               \
  _Q_MASKED3(w, permutex2var_epi##bits, bits, (), ())                                                                  \
  _Q_INLINE _Q_T(w) _Q_N(w, mask2_permutex2var_epi##bits)(_Q_T(w) __a, _Q_T(w) __b, _Q_K(w, bits) __k, _Q_T(w) __c) {  \
    return _Q_N(w, mask_mov_epi##bits)(__b, __k, _Q_N(w, permutex2var_epi##bits)(__a, __b, __c));                      \
  }
_Q_EACH_WIDTH(_Q_PERMUTE, 8) _Q_EACH_WIDTH(_Q_PERMUTE, 16) _Q_EACH_WIDTH(_Q_PERMUTE, 32) _Q_EACH_WIDTH(_Q_PERMUTE, 64)

#define _Q_ALIGN(w, bits)                                                                                              \
  _Q_INLINE _Q_T(w) _Q_N(w, alignr_epi##bits)(_Q_T(w) __a, _Q_T(w) __b, int __n)                                       \
  _Q_BY_LANES(w, w / bits, _Q_LANE(u##bits, __r) = _Q_OF_PAIR(w, bits, __b, __a, __i + (__n & (w / bits - 1))))        \
  _Q_MASKED_WITH_IMMEDIATE(w, alignr_epi##bits, bits)
_Q_EACH_WIDTH(_Q_ALIGN, 32) _Q_EACH_WIDTH(_Q_ALIGN, 64)

/* Changing the size of lanes. `small` is the width of the vector that holds the narrow ones. */

#define _Q_NARROW(w, small, name, wide, narrow, kind, value)                                                           \
  _Q_INLINE _Q_T(small) _Q_N(w, name##_epi##narrow)(_Q_T(w) __a)                                                       \
  _Q_BY_LANES(small, w / wide, __q_##kind __x = _Q_LANE(kind, __a); _Q_LANE(u##narrow, __r) = (__q_u##narrow)(value))  \
  _Q_INLINE _Q_T(small) _Q_N(w, mask_##name##_epi##narrow)(_Q_T(small) __s, _Q_K(w, wide) __k, _Q_T(w) __a) {          \
    return _Q_N(small, mask_mov_epi##narrow)(__s, __k | _Q_ALL << w / wide, _Q_N(w, name##_epi##narrow)(__a));         \
  }                                                                                                                    \
  _Q_INLINE _Q_T(small) _Q_N(w, maskz_##name##_epi##narrow)(_Q_K(w, wide) __k, _Q_T(w) __a) {                          \
    return _Q_N(w, mask_##name##_epi##narrow)(_Q_ZERO(small), __k, __a);                                               \
  }                                                                                                                    \
  _Q_INLINE void _Q_N(w, mask_##name##_storeu_epi##narrow)(void *__p, _Q_K(w, wide) __k, _Q_T(w) __a) {                \
    _Q_N(small, mask_storeu_epi##narrow)(__p, __k & ~(_Q_ALL << w / wide), _Q_N(w, name##_epi##narrow)(__a));          \
  }
#define _Q_RESIZE(w, small, wide, narrow)                                                                              \
  _Q_MASKED1(w, cvtepi##narrow##_epi##wide, wide, _Q_T(small))                                                         \
  _Q_MASKED1(w, cvtepu##narrow##_epi##wide, wide, _Q_T(small))                                                         \
  _Q_NARROW(w, small, cvtepi##wide, wide, narrow, u##wide, __x)                                                        \
  _Q_NARROW(w, small, cvtusepi##wide, wide, narrow, u##wide, __x >> narrow ? _Q_ALL : __x)                             \
  _Q_NARROW(w, small, cvtsepi##wide, wide, narrow, i##wide, _Q_CLAMP(__x, -(1LL << (narrow - 1)), (1LL << (narrow - 1)) - 1))
#define _Q_WIDEN512(small, name, wide, kind) \
  _Q_INLINE __m512i _mm512_##name(_Q_T(small) __a) _Q_BY_LANES(512, 512 / wide, _Q_LANE(i##wide, __r) = _Q_LANE(kind, __a))
#define _Q_RESIZES(wide, narrow, small)                               \
  _Q_WIDEN512(small, cvtepi##narrow##_epi##wide, wide, i##narrow)     \
  _Q_WIDEN512(small, cvtepu##narrow##_epi##wide, wide, u##narrow)     \
  _Q_RESIZE(128, 128, wide, narrow) _Q_RESIZE(256, 128, wide, narrow) _Q_RESIZE(512, small, wide, narrow)
_Q_RESIZES(16, 8, 256) _Q_RESIZES(32, 8, 128) _Q_RESIZES(32, 16, 256)
_Q_RESIZES(64, 8, 128) _Q_RESIZES(64, 16, 128) _Q_RESIZES(64, 32, 256)

/* Gathering and scattering `count` lanes. `values` and `indices` are widths. */

#define _Q_PLACE(bits, index_bits) \
  *(__q_u##bits *)((char *)__p + (long long)_Q_LANE(i##index_bits, __b) * __scale)
#define _Q_INDEXED(w, masked, bits, values, index_bits, indices, count)                                                \
  _Q_INLINE _Q_T(values) _Q_N(w, masked##_i##index_bits##gather_epi##bits)(                                            \
      _Q_T(values) __s, _Q_K(values, bits) __k, _Q_T(indices) __b, void const *__p, int __scale)                       \
  _Q_BY_LANES(values, count, _Q_LANE(u##bits, __r) = _Q_IS_ON ? _Q_PLACE(bits, index_bits) : _Q_LANE(u##bits, __s))    \
  _Q_INLINE void _Q_N(w, mask_i##index_bits##scatter_epi##bits)(                                                       \
      void *__p, _Q_K(values, bits) __k, _Q_T(indices) __b, _Q_T(values) __a, int __scale) {                           \
    int __i;                                                                                                           \
    _Q_FOR_LANES(count) if (_Q_IS_ON) _Q_PLACE(bits, index_bits) = _Q_LANE(u##bits, __a);                              \
  }                                                                                                                    \
  _Q_INLINE void _Q_N(w, i##index_bits##scatter_epi##bits)(void *__p, _Q_T(indices) __b, _Q_T(values) __a, int __scale) { \
    _Q_N(w, mask_i##index_bits##scatter_epi##bits)(__p, (_Q_K(values, bits))_Q_ALL, __b, __a, __scale);                \
  }
#define _Q_ALL_INDEXED(define, w, half, masked)                                               \
  define(w, masked, 32, w, 32, w, w / 32) define(w, masked, 64, w, 32, half, w / 64)          \
  define(w, masked, 32, half, 64, w, w / 64) define(w, masked, 64, w, 64, w, w / 64)
#define _Q_GATHER512(w, masked, bits, values, index_bits, indices, count)                                              \
  _Q_INLINE _Q_T(values) _mm512_i##index_bits##gather_epi##bits(_Q_T(indices) __b, void const *__p, int __scale) {     \
    return _mm512_mask_i##index_bits##gather_epi##bits(_Q_ZERO(values), (_Q_K(values, bits))_Q_ALL, __b, __p, __scale); \
  }
_Q_ALL_INDEXED(_Q_INDEXED, 128, 128, mmask)
_Q_ALL_INDEXED(_Q_INDEXED, 256, 128, mmask)
_Q_ALL_INDEXED(_Q_INDEXED, 512, 256, mask)
_Q_ALL_INDEXED(_Q_GATHER512, 512, 256, mask)
