/* AVX-512: arithmetic. */

/* What AVX2 has too */

#define _Q_MASKED_BINARY(w, name, bits) _Q_MASKED2(w, name, bits, _Q_T(w))
#define _Q_MASKED_UNARY(w, name, bits) _Q_MASKED1(w, name, bits, _Q_T(w))
#define _Q_BINARY512(name, bits) \
  _Q_HALVES2(__m512i, __m256i, _mm512_##name, _mm256_##name) _Q_EACH_WIDTH(_Q_MASKED_BINARY, name, bits)
#define _Q_ABS512(bits) \
  _Q_HALVES1(__m512i, __m256i, _mm512_abs_epi##bits, _mm256_abs_epi##bits) _Q_EACH_WIDTH(_Q_MASKED_UNARY, abs_epi##bits, bits)
#define _Q_MASKED_SHIFTS(by_vector, by_number, bits) \
  _Q_EACH_WIDTH(_Q_MASKED2, by_vector, bits, __m128i) _Q_EACH_WIDTH(_Q_MASKED2, by_number, bits, unsigned)
#define _Q_SHIFT512(by_vector, by_number, bits)                                      \
  _Q_WITH_SAME(__m512i, __m256i, _mm512_##by_vector, _mm256_##by_vector, __m128i)    \
  _Q_WITH_SAME(__m512i, __m256i, _mm512_##by_number, _mm256_##by_number, unsigned)   \
  _Q_MASKED_SHIFTS(by_vector, by_number, bits)
_Q_FOR_EACH_BINARY(_Q_BINARY512)
_Q_FOR_EACH_SHIFT(_Q_SHIFT512)
_Q_ABS512(8) _Q_ABS512(16) _Q_ABS512(32)
_Q_HALVES2(__m512i, __m256i, _mm512_sad_epu8, _mm256_sad_epu8)

/* Logic */

#define _Q_WHOLE(w, name, bits, value) _Q_DEFINE2(_Q_T(w), _Q_N(w, name), _Q_T(w), value) _Q_MASKED_BINARY(w, name, bits)
#define _Q_BITWISE(whole, in32, in64, value)               \
  _Q_DEFINE2(__m512i, _mm512_##whole, __m512i, value)      \
  _Q_EACH_WIDTH(_Q_WHOLE, in32, 32, value) _Q_EACH_WIDTH(_Q_WHOLE, in64, 64, value)
_Q_BITWISE(and_si512, and_epi32, and_epi64, __a & __b)
_Q_BITWISE(andnot_si512, andnot_epi32, andnot_epi64, (__a ^ -1) & __b)
_Q_BITWISE(or_si512, or_epi32, or_epi64, __a | __b)
_Q_BITWISE(xor_si512, xor_epi32, xor_epi64, __a ^ __b)

/* The function of `__c` whose table is two bits, and the choice between two values by each bit of `by`. */
#define _Q_TRUTH(table) ((__c & -(long long)(((table) >> 1 ^ (table)) & 1)) ^ -(long long)((table) & 1))
#define _Q_CHOOSE(by, one, zero) ((by & (one)) | ((by ^ -1) & (zero)))
#define _Q_TERNARY_LOGIC(w, bits)                                                                           \
  _Q_INLINE _Q_T(w) _Q_N(w, ternarylogic_epi##bits)(_Q_T(w) __a, _Q_T(w) __b, _Q_T(w) __c, int __n) {       \
    return _Q_CHOOSE(__a, _Q_CHOOSE(__b, _Q_TRUTH(__n >> 6), _Q_TRUTH(__n >> 4)),                           \
                     _Q_CHOOSE(__b, _Q_TRUTH(__n >> 2), _Q_TRUTH(__n)));                                    \
  }                                                                                                         \
  _Q_MASKED3(w, ternarylogic_epi##bits, bits, (, int __n), (, __n))
_Q_EACH_WIDTH(_Q_TERNARY_LOGIC, 32)
_Q_EACH_WIDTH(_Q_TERNARY_LOGIC, 64)

/* What is done lane by lane: `value` is of the lanes `__x`, `__y` and `__z`. */

#define _Q_LANEWISE1(w, name, kind, bits, value)                                                   \
  _Q_INLINE _Q_T(w) _Q_N(w, name)(_Q_T(w) __a)                                                     \
  _Q_BY_LANES(w, w / bits, __q_##kind __x = _Q_LANE(kind, __a); _Q_LANE(kind, __r) = value)        \
  _Q_MASKED_UNARY(w, name, bits)
#define _Q_LANEWISE2(w, name, kind, bits, value)                                                                       \
  _Q_INLINE _Q_T(w) _Q_N(w, name)(_Q_T(w) __a, _Q_T(w) __b)                                                            \
  _Q_BY_LANES(w, w / bits, __q_##kind __x = _Q_LANE(kind, __a), __y = _Q_LANE(kind, __b); _Q_LANE(kind, __r) = value)  \
  _Q_MASKED_BINARY(w, name, bits)
#define _Q_LANEWISE3(w, name, kind, bits, value)                                                                       \
  _Q_INLINE _Q_T(w) _Q_N(w, name)(_Q_T(w) __a, _Q_T(w) __b, _Q_T(w) __c)                                               \
  _Q_BY_LANES(w, w / bits, __q_##kind __x = _Q_LANE(kind, __a), __y = _Q_LANE(kind, __b), __z = _Q_LANE(kind, __c);    \
              _Q_LANE(kind, __r) = value)                                                                              \
  _Q_MASKED3(w, name, bits, (), ())
_Q_EACH_WIDTH(_Q_LANEWISE1, abs_epi64, u64, 64, __x >> 63 ? -__x : __x)
_Q_EACH_WIDTH(_Q_LANEWISE1, lzcnt_epi32, u32, 32, __x ? __builtin_clz(__x) : 32)
_Q_EACH_WIDTH(_Q_LANEWISE1, lzcnt_epi64, u64, 64, __x ? __builtin_clzll(__x) : 64)
_Q_EACH_WIDTH(_Q_LANEWISE1, popcnt_epi8, u8, 8, _mm_popcnt_u32(__x))
_Q_EACH_WIDTH(_Q_LANEWISE1, popcnt_epi16, u16, 16, _mm_popcnt_u32(__x))
_Q_EACH_WIDTH(_Q_LANEWISE1, popcnt_epi32, u32, 32, _mm_popcnt_u32(__x))
_Q_EACH_WIDTH(_Q_LANEWISE1, popcnt_epi64, u64, 64, _mm_popcnt_u64(__x))
#define _Q_CONFLICTS(kind) 0; for (__j = 0; __j < __i; __j++) _Q_LANE(kind, __r) |= (_Q_A(__q_##kind, __j) == __x) << __j
_Q_EACH_WIDTH(_Q_LANEWISE1, conflict_epi32, u32, 32, _Q_CONFLICTS(u32))
_Q_EACH_WIDTH(_Q_LANEWISE1, conflict_epi64, u64, 64, _Q_CONFLICTS(u64))
_Q_EACH_WIDTH(_Q_LANEWISE2, mullo_epi64, u64, 64, __x * __y)
_Q_EACH_WIDTH(_Q_LANEWISE2, max_epi64, i64, 64, __x > __y ? __x : __y)
_Q_EACH_WIDTH(_Q_LANEWISE2, min_epi64, i64, 64, __x < __y ? __x : __y)
_Q_EACH_WIDTH(_Q_LANEWISE2, max_epu64, u64, 64, __x > __y ? __x : __y)
_Q_EACH_WIDTH(_Q_LANEWISE2, min_epu64, u64, 64, __x < __y ? __x : __y)
_Q_EACH_WIDTH(_Q_LANEWISE2, sllv_epi16, u16, 16, __y > 15 ? 0 : __x << __y)
_Q_EACH_WIDTH(_Q_LANEWISE2, srlv_epi16, u16, 16, __y > 15 ? 0 : __x >> __y)
_Q_EACH_WIDTH(_Q_LANEWISE2, srav_epi16, i16, 16, __x >> ((__q_u16)__y > 15 ? 15 : __y))
_Q_EACH_WIDTH(_Q_LANEWISE2, srav_epi64, i64, 64, __x >> ((__q_u64)__y > 63 ? 63 : __y))
_Q_EACH_WIDTH(_Q_LANEWISE2, multishift_epi64_epi8, u8, 8, ((void)__y, __rorq(_Q_PART(__q_u64, __b, __i / 8), __x)))

_Q_INLINE unsigned __int128 __q_product52(__q_u64 __a, __q_u64 __b) {
  return (unsigned __int128)(__a & _Q_ALL >> 12) * (__b & _Q_ALL >> 12);
}
_Q_EACH_WIDTH(_Q_LANEWISE3, madd52lo_epu64, u64, 64, __x + ((__q_u64)__q_product52(__y, __z) & _Q_ALL >> 12))
_Q_EACH_WIDTH(_Q_LANEWISE3, madd52hi_epu64, u64, 64, __x + (__q_u64)(__q_product52(__y, __z) >> 52))

/* Dot products of four unsigned bytes with signed ones, and of two words. */
#define _Q_CLAMP(value, low, high) ((value) < (low) ? (low) : (value) > (high) ? (high) : (value))
_Q_DEFINE1(int, __q_saturate32, long long, _Q_CLAMP(__a, -__INT_MAX__ - 1, __INT_MAX__))
#define _Q_TERM(first, second, shift) (long long)(__q_##first)(__a >> shift) * (__q_##second)(__b >> shift)
_Q_DEFINE2(long long, __q_dot8, int, _Q_TERM(u8, i8, 0) + _Q_TERM(u8, i8, 8) + _Q_TERM(u8, i8, 16) + _Q_TERM(u8, i8, 24))
_Q_DEFINE2(long long, __q_dot16, int, _Q_TERM(i16, i16, 0) + _Q_TERM(i16, i16, 16))
#define _Q_DOT_PRODUCT(name, value)                                                                                    \
  _Q_EACH_WIDTH(_Q_LANEWISE3, name##_epi32, i32, 32, (int)(value))                                                     \
  _Q_INLINE __m128i _mm_##name##_avx_epi32(__m128i __a, __m128i __b, __m128i __c) { return _mm_##name##_epi32(__a, __b, __c); } \
  _Q_HALVES3(__m256i, __m128i, _mm256_##name##_avx_epi32, _mm_##name##_epi32)
_Q_DOT_PRODUCT(dpbusd, __x + __q_dot8(__y, __z))
_Q_DOT_PRODUCT(dpwssd, __x + __q_dot16(__y, __z))
_Q_DOT_PRODUCT(dpbusds, __q_saturate32(__x + __q_dot8(__y, __z)))
_Q_DOT_PRODUCT(dpwssds, __q_saturate32(__x + __q_dot16(__y, __z)))

/* Shifts and rotations */

#define _Q_SIGNED_SHIFT64(w, unused)                                                                                   \
  _Q_INLINE _Q_T(w) _Q_N(w, sra_epi64)(_Q_T(w) __a, __m128i __b) { return _Q_N(w, srav_epi64)(__a, _Q_SPLAT(w, 64, __b[0])); } \
  _Q_INLINE _Q_T(w) _Q_N(w, srai_epi64)(_Q_T(w) __a, unsigned __n) { return _Q_N(w, srav_epi64)(__a, _Q_SPLAT(w, 64, __n)); }
_Q_EACH_WIDTH(_Q_SIGNED_SHIFT64, )
_Q_MASKED_SHIFTS(sra_epi64, srai_epi64, 64)

/* Shifts of a pair of lanes. These count on a shift by the whole width giving zero. */
#define _Q_DOUBLE_SHIFT(w, bits, name, toward, away)                                                                   \
  _Q_INLINE _Q_T(w) _Q_N(w, name##i_epi##bits)(_Q_T(w) __a, _Q_T(w) __b, int __n) {                                    \
    return _Q_N(w, toward##i_epi##bits)(__a, __n & (bits - 1)) | _Q_N(w, away##i_epi##bits)(__b, bits - (__n & (bits - 1))); \
  }                                                                                                                    \
  _Q_INLINE _Q_T(w) _Q_N(w, name##v_epi##bits)(_Q_T(w) __a, _Q_T(w) __b, _Q_T(w) __c) {                                \
    __c &= _Q_SPLAT(w, bits, bits - 1);                                                                                \
    return _Q_N(w, toward##v_epi##bits)(__a, __c) |                                                                    \
           _Q_N(w, away##v_epi##bits)(__b, _Q_N(w, sub_epi##bits)(_Q_SPLAT(w, bits, bits), __c));                      \
  }                                                                                                                    \
  _Q_MASKED_WITH_IMMEDIATE(w, name##i_epi##bits, bits)                                                                 \
  _Q_MASKED3(w, name##v_epi##bits, bits, (), ())
#define _Q_DOUBLE_SHIFTS(bits) \
  _Q_EACH_WIDTH(_Q_DOUBLE_SHIFT, bits, shld, sll, srl) _Q_EACH_WIDTH(_Q_DOUBLE_SHIFT, bits, shrd, srl, sll)
_Q_DOUBLE_SHIFTS(16) _Q_DOUBLE_SHIFTS(32) _Q_DOUBLE_SHIFTS(64)

#define _Q_ROTATE(w, bits, name, shift)                                                                                \
  _Q_INLINE _Q_T(w) _Q_N(w, name##_epi##bits)(_Q_T(w) __a, int __n) { return _Q_N(w, shift##i_epi##bits)(__a, __a, __n); } \
  _Q_MASKED2(w, name##_epi##bits, bits, int)                                                                           \
  _Q_WHOLE(w, name##v_epi##bits, bits, _Q_N(w, shift##v_epi##bits)(__a, __a, __b))
_Q_EACH_WIDTH(_Q_ROTATE, 32, rol, shld) _Q_EACH_WIDTH(_Q_ROTATE, 32, ror, shrd)
_Q_EACH_WIDTH(_Q_ROTATE, 64, rol, shld) _Q_EACH_WIDTH(_Q_ROTATE, 64, ror, shrd)

/* Reductions */

#define _Q_REDUCE(result, name, kind, bits, start, value)                              \
  _Q_INLINE result _mm512_mask_reduce_##name(_Q_K(512, bits) __k, __m512i __a) {       \
    __q_##kind __x = start;                                                            \
    int __i;                                                                           \
    _Q_FOR_LANES(512 / bits) {                                                         \
      __q_##kind __y = _Q_LANE(kind, __a);                                             \
      if (_Q_IS_ON) __x = value;                                                       \
    }                                                                                  \
    return (result)__x;                                                                \
  }                                                                                    \
  _Q_DEFINE1(result, _mm512_reduce_##name, __m512i, _mm512_mask_reduce_##name((_Q_K(512, bits))_Q_ALL, __a))
#define _Q_REDUCTIONS(type, bits, largest)                                                      \
  _Q_REDUCE(type, add_epi##bits, u##bits, bits, 0, __x + __y)                                   \
  _Q_REDUCE(type, mul_epi##bits, u##bits, bits, 1, __x * __y)                                   \
  _Q_REDUCE(type, and_epi##bits, u##bits, bits, -1, __x & __y)                                  \
  _Q_REDUCE(type, or_epi##bits, u##bits, bits, 0, __x | __y)                                    \
  _Q_REDUCE(type, min_epi##bits, i##bits, bits, largest, __x < __y ? __x : __y)                 \
  _Q_REDUCE(type, max_epi##bits, i##bits, bits, -largest - 1, __x > __y ? __x : __y)            \
  _Q_REDUCE(unsigned type, min_epu##bits, u##bits, bits, -1, __x < __y ? __x : __y)             \
  _Q_REDUCE(unsigned type, max_epu##bits, u##bits, bits, 0, __x > __y ? __x : __y)
_Q_REDUCTIONS(int, 32, __INT_MAX__)
_Q_REDUCTIONS(long long, 64, __LONG_LONG_MAX__)

/* The plainest floating-point operations, which integer code reaches through casts. */

#define _Q_FLOATS512(type, half, p, lane)                                                                              \
  _Q_INLINE type _mm512_setzero_##p(void) { return _Q_MAKE(type, 0); }                                                 \
  _Q_REPEAT(type, half, _mm512_set1_##p, _mm256_set1_##p, lane)                                                        \
  _Q_DEFINE1(type, _mm512_loadu_##p, void const *, *(type##_u const *)__a)                                             \
  _Q_DEFINE1(type, _mm512_load_##p, void const *, *(type const *)__a)                                                  \
  _Q_STORE(type, _mm512_storeu_##p, void, type##_u)                                                                    \
  _Q_STORE(type, _mm512_store_##p, void, type)                                                                         \
  _Q_DEFINE1(type, _mm512_castsi512_##p, __m512i, __a)                                                                 \
  _Q_DEFINE1(__m512i, _mm512_cast##p##_si512, type, __a)                                                               \
  _Q_HALVES2(type, half, _mm512_add_##p, _mm256_add_##p) _Q_HALVES2(type, half, _mm512_sub_##p, _mm256_sub_##p)        \
  _Q_HALVES2(type, half, _mm512_mul_##p, _mm256_mul_##p) _Q_HALVES2(type, half, _mm512_div_##p, _mm256_div_##p)        \
  _Q_HALVES2(type, half, _mm512_min_##p, _mm256_min_##p) _Q_HALVES2(type, half, _mm512_max_##p, _mm256_max_##p)        \
  _Q_HALVES2(type, half, _mm512_unpacklo_##p, _mm256_unpacklo_##p)                                                     \
  _Q_HALVES2(type, half, _mm512_unpackhi_##p, _mm256_unpackhi_##p)                                                     \
  _Q_HALVES1(type, half, _mm512_sqrt_##p, _mm256_sqrt_##p)                                                             \
  _Q_HALVES3(type, half, _mm512_fmadd_##p, _mm256_fmadd_##p)
_Q_FLOATS512(__m512, __m256, ps, float)
_Q_FLOATS512(__m512d, __m256d, pd, double)
