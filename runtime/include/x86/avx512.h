/* The integer core of AVX-512 (F, BW, DQ and VL). Included by <immintrin.h>.

   It is made of narrower operations and plain C, so that a program's AVX-512 variant builds and gives right answers.
   It is not faster than the AVX2 variant. */

_Q_REGISTER(float, 64, __m512)
_Q_REGISTER(double, 64, __m512d)
_Q_REGISTER(long long, 64, __m512i)
_Q_VECTOR(int, 64, __v16si)
_Q_VECTOR(long long, 64, __v8di)
typedef unsigned char __mmask8;
typedef unsigned short __mmask16;
typedef unsigned __mmask32;
typedef unsigned long long __mmask64;
typedef int _MM_PERM_ENUM;

/* Lanes and masks by the bits in a lane. */
typedef signed char __q_i8;
typedef short __q_i16 __attribute__((__may_alias__));
typedef int __q_i32 __attribute__((__may_alias__));
typedef long long __q_i64 __attribute__((__may_alias__));
typedef unsigned char __q_u8;
typedef unsigned short __q_u16 __attribute__((__may_alias__));
typedef unsigned __q_u32 __attribute__((__may_alias__));
typedef unsigned long long __q_u64 __attribute__((__may_alias__));
typedef __mmask64 __q_mask8;
typedef __mmask32 __q_mask16;
typedef __mmask16 __q_mask32;
typedef __mmask8 __q_mask64;

/* Runs a statement for each lane `__i` of the vector `__r`, and returns that. */
#define _Q_BY_LANES(type, bits, ...)                                       \
  {                                                                        \
    type __r = {0};                                                        \
    int __i;                                                               \
    for (__i = 0; __i < (int)sizeof __r * 8 / bits; __i++) { __VA_ARGS__; } \
    return __r;                                                            \
  }
#define _Q_LANE(kind, whole) _Q_PART(__q_##kind, whole, __i)

/* Making vectors, and memory */

_Q_INLINE __m512i _mm512_setzero_si512(void) { return _Q_MAKE(__m512i, 0); }
#define _mm512_undefined_epi32 _mm512_setzero_si512
_Q_SETTERS(__m512i, _mm512_set_epi32, _mm512_setr_epi32, 16, int, __v16si)
_Q_SETTERS(__m512i, _mm512_set_epi64, _mm512_setr_epi64, 8, long long, __v8di)
_Q_REPEAT(__m512i, __m256i, _mm512_set1_epi8, _mm256_set1_epi8, char)
_Q_REPEAT(__m512i, __m256i, _mm512_set1_epi16, _mm256_set1_epi16, short)
_Q_REPEAT(__m512i, __m256i, _mm512_set1_epi32, _mm256_set1_epi32, int)
_Q_REPEAT(__m512i, __m256i, _mm512_set1_epi64, _mm256_set1_epi64x, long long)
_Q_REPEAT(__m512i, __m256i, _mm512_broadcast_i32x4, _mm256_broadcastsi128_si256, __m128i)
_Q_REPEAT(__m512i, __m256i, _mm512_broadcast_i64x4, , __m256i)
_Q_DEFINE1(__m512i, _mm512_loadu_si512, void const *, *(__m512i_u const *)__a)
_Q_STORE(__m512i, _mm512_storeu_si512, void, __m512i_u)
#define _mm512_load_si512 _mm512_loadu_si512
#define _mm512_stream_load_si512 _mm512_loadu_si512
#define _mm512_store_si512 _mm512_storeu_si512
#define _mm512_stream_si512 _mm512_storeu_si512

_Q_INLINE __m128i _mm512_extracti32x4_epi32(__m512i __a, int __i) { return _Q_A(__m128i, __i & 3); }
_Q_INLINE __m256i _mm512_extracti64x4_epi64(__m512i __a, int __i) { return _Q_A(__m256i, __i & 1); }
_Q_INLINE __m512i _mm512_inserti32x4(__m512i __a, __m128i __b, int __i) { return _Q_A(__m128i, __i & 3) = __b, __a; }
_Q_INLINE __m512i _mm512_inserti64x4(__m512i __a, __m256i __b, int __i) { return _Q_A(__m256i, __i & 1) = __b, __a; }
_Q_DEFINE1(__m128i, _mm512_castsi512_si128, __m512i, _Q_A(__m128i, 0))
_Q_DEFINE1(__m256i, _mm512_castsi512_si256, __m512i, _Q_A(__m256i, 0))
_Q_DEFINE1(__m512i, _mm512_zextsi128_si512, __m128i, _mm512_inserti32x4(_mm512_setzero_si512(), __a, 0))
_Q_DEFINE1(__m512i, _mm512_zextsi256_si512, __m256i, _mm512_inserti64x4(_mm512_setzero_si512(), __a, 0))
#define _mm512_castsi128_si512 _mm512_zextsi128_si512
#define _mm512_castsi256_si512 _mm512_zextsi256_si512

/* What exists for each width of lane. A mask has one bit for each lane. */

#define _Q_MASK_OF(name, bits, condition)                                                              \
  _Q_INLINE __q_mask##bits name(__m512i __a, __m512i __b) {                                            \
    __mmask64 __r = 0;                                                                                 \
    int __i;                                                                                           \
    for (__i = 0; __i < 512 / bits; __i++) __r |= (__mmask64)(condition) << __i;                       \
    return (__q_mask##bits)__r;                                                                        \
  }
#define _Q_ORDER512(kind, bits)                                                                                       \
  _Q_MASK_OF(_mm512_cmpeq_ep##kind##_mask, bits, _Q_LANE(kind, __a) == _Q_LANE(kind, __b))                            \
  _Q_MASK_OF(_mm512_cmplt_ep##kind##_mask, bits, _Q_LANE(kind, __a) < _Q_LANE(kind, __b))                             \
  _Q_DEFINE2(__q_mask##bits, _mm512_cmpneq_ep##kind##_mask, __m512i, ~_mm512_cmpeq_ep##kind##_mask(__a, __b))         \
  _Q_DEFINE2(__q_mask##bits, _mm512_cmpgt_ep##kind##_mask, __m512i, _mm512_cmplt_ep##kind##_mask(__b, __a))           \
  _Q_DEFINE2(__q_mask##bits, _mm512_cmpge_ep##kind##_mask, __m512i, ~_mm512_cmplt_ep##kind##_mask(__a, __b))          \
  _Q_DEFINE2(__q_mask##bits, _mm512_cmple_ep##kind##_mask, __m512i, ~_mm512_cmplt_ep##kind##_mask(__b, __a))
#define _Q_LANES512(bits, scalar)                                                                                     \
  _Q_ORDER512(i##bits, bits)                                                                                          \
  _Q_ORDER512(u##bits, bits)                                                                                          \
  _Q_MASK_OF(_mm512_test_epi##bits##_mask, bits, (_Q_LANE(i##bits, __a) & _Q_LANE(i##bits, __b)) != 0)                \
  _Q_DEFINE1(__q_mask##bits, _mm512_movepi##bits##_mask, __m512i,                                                     \
             _mm512_cmplt_epi##bits##_mask(__a, _mm512_setzero_si512()))                                              \
  _Q_INLINE __m512i _mm512_mask_loadu_epi##bits(__m512i __a, __q_mask##bits __k, void const *__p)                     \
  _Q_BY_LANES(__m512i, bits,                                                                                          \
              _Q_LANE(i##bits, __r) = __k >> __i & 1 ? ((__q_i##bits const *)__p)[__i] : _Q_LANE(i##bits, __a))       \
  _Q_INLINE __m512i _mm512_maskz_loadu_epi##bits(__q_mask##bits __k, void const *__p) {                               \
    return _mm512_mask_loadu_epi##bits(_mm512_setzero_si512(), __k, __p);                                             \
  }                                                                                                                   \
  _Q_INLINE void _mm512_mask_storeu_epi##bits(void *__p, __q_mask##bits __k, __m512i __a) {                           \
    int __i;                                                                                                          \
    for (__i = 0; __i < 512 / bits; __i++) {                                                                          \
      if (__k >> __i & 1) ((__q_i##bits *)__p)[__i] = _Q_LANE(i##bits, __a);                                          \
    }                                                                                                                 \
  }                                                                                                                   \
  _Q_INLINE __m512i _mm512_mask_mov_epi##bits(__m512i __a, __q_mask##bits __k, __m512i __b) {                         \
    return _mm512_mask_loadu_epi##bits(__a, __k, &__b);                                                               \
  }                                                                                                                   \
  _Q_INLINE __m512i _mm512_maskz_mov_epi##bits(__q_mask##bits __k, __m512i __b) {                                     \
    return _mm512_maskz_loadu_epi##bits(__k, &__b);                                                                   \
  }                                                                                                                   \
  _Q_INLINE __m512i _mm512_mask_blend_epi##bits(__q_mask##bits __k, __m512i __a, __m512i __b) {                       \
    return _mm512_mask_mov_epi##bits(__a, __k, __b);                                                                  \
  }                                                                                                                   \
  _Q_INLINE __m512i _mm512_mask_set1_epi##bits(__m512i __a, __q_mask##bits __k, scalar __b) {                         \
    return _mm512_mask_mov_epi##bits(__a, __k, _mm512_set1_epi##bits(__b));                                           \
  }                                                                                                                   \
  _Q_INLINE __m512i _mm512_maskz_set1_epi##bits(__q_mask##bits __k, scalar __b) {                                     \
    return _mm512_maskz_mov_epi##bits(__k, _mm512_set1_epi##bits(__b));                                               \
  }                                                                                                                   \
  _Q_INLINE __m512i _mm512_permutexvar_epi##bits(__m512i __b, __m512i __a)                                            \
  _Q_BY_LANES(__m512i, bits, _Q_LANE(i##bits, __r) = _Q_A(__q_i##bits, _Q_LANE(u##bits, __b) % (512 / bits)))         \
  _Q_INLINE __m512i _mm512_permutex2var_epi##bits(__m512i __a, __m512i __c, __m512i __b) {                            \
    return _mm512_mask_blend_epi##bits(_mm512_test_epi##bits##_mask(__c, _mm512_set1_epi##bits(512 / bits)),          \
                                       _mm512_permutexvar_epi##bits(__c, __a), _mm512_permutexvar_epi##bits(__c, __b)); \
  }
_Q_LANES512(8, char)
_Q_LANES512(16, short)
_Q_LANES512(32, int)
_Q_LANES512(64, long long)

/* Arithmetic */

#define _Q_MASKED512(name, bits)                                                                         \
  _Q_INLINE __m512i _mm512_mask_##name(__m512i __c, __q_mask##bits __k, __m512i __a, __m512i __b) {      \
    return _mm512_mask_mov_epi##bits(__c, __k, _mm512_##name(__a, __b));                                 \
  }                                                                                                      \
  _Q_INLINE __m512i _mm512_maskz_##name(__q_mask##bits __k, __m512i __a, __m512i __b) {                  \
    return _mm512_maskz_mov_epi##bits(__k, _mm512_##name(__a, __b));                                     \
  }
#define _Q_BINARY512(name, bits) _Q_HALVES2(__m512i, __m256i, _mm512_##name, _mm256_##name) _Q_MASKED512(name, bits)
#define _Q_SHIFT512(by_vector, by_number)                                            \
  _Q_WITH_SAME(__m512i, __m256i, _mm512_##by_vector, _mm256_##by_vector, __m128i)    \
  _Q_WITH_SAME(__m512i, __m256i, _mm512_##by_number, _mm256_##by_number, unsigned)
#define _Q_BITWISE512(whole, in32, in64, half)                                    \
  _Q_HALVES2(__m512i, __m256i, _mm512_##whole, half)                              \
  _Q_DEFINE2(__m512i, _mm512_##in32, __m512i, _mm512_##whole(__a, __b)) _Q_MASKED512(in32, 32) \
  _Q_DEFINE2(__m512i, _mm512_##in64, __m512i, _mm512_##whole(__a, __b)) _Q_MASKED512(in64, 64)
#define _Q_SCALAR512(name, kind, value)                                                                     \
  _Q_INLINE __m512i _mm512_##name(__m512i __a, __m512i __b)                                                 \
  _Q_BY_LANES(__m512i, 64, __q_##kind __x = _Q_LANE(kind, __a), __y = _Q_LANE(kind, __b); _Q_LANE(kind, __r) = value) \
  _Q_MASKED512(name, 64)

_Q_FOR_EACH_BINARY(_Q_BINARY512)
_Q_FOR_EACH_SHIFT(_Q_SHIFT512)
_Q_BITWISE512(and_si512, and_epi32, and_epi64, _mm256_and_si256)
_Q_BITWISE512(andnot_si512, andnot_epi32, andnot_epi64, _mm256_andnot_si256)
_Q_BITWISE512(or_si512, or_epi32, or_epi64, _mm256_or_si256)
_Q_BITWISE512(xor_si512, xor_epi32, xor_epi64, _mm256_xor_si256)
_Q_SCALAR512(mullo_epi64, u64, __x * __y)
_Q_SCALAR512(max_epi64, i64, __x > __y ? __x : __y)
_Q_SCALAR512(min_epi64, i64, __x < __y ? __x : __y)
_Q_SCALAR512(max_epu64, u64, __x > __y ? __x : __y)
_Q_SCALAR512(min_epu64, u64, __x < __y ? __x : __y)
_Q_SCALAR512(srav_epi64, i64, __x >> ((__q_u64)__y > 63 ? 63 : __y))
_Q_HALVES2(__m512i, __m256i, _mm512_sad_epu8, _mm256_sad_epu8)
_Q_HALVES1(__m512i, __m256i, _mm512_abs_epi8, _mm256_abs_epi8)
_Q_HALVES1(__m512i, __m256i, _mm512_abs_epi16, _mm256_abs_epi16)
_Q_HALVES1(__m512i, __m256i, _mm512_abs_epi32, _mm256_abs_epi32)
#define _mm512_srai_epi64(a, n) _mm512_srav_epi64(a, _mm512_set1_epi64(n))

/* Rotations and three-input logic exist at every width. */
#define _Q_ROTATE(type, prefix, whole, bits)                                                                      \
  _Q_INLINE type prefix##_rol_epi##bits(type __a, int __n) {                                                      \
    return prefix##_or_##whole(prefix##_slli_epi##bits(__a, __n & (bits - 1)),                                    \
                               prefix##_srli_epi##bits(__a, -__n & (bits - 1)));                                  \
  }                                                                                                               \
  _Q_INLINE type prefix##_ror_epi##bits(type __a, int __n) { return prefix##_rol_epi##bits(__a, -__n); }          \
  _Q_INLINE type prefix##_ternarylogic_epi##bits(type __a, type __b, type __c, int __n) {                         \
    return (__a & ((__b & _Q_TRUTH(__n >> 6)) | (~__b & _Q_TRUTH(__n >> 4)))) |                                   \
           (~__a & ((__b & _Q_TRUTH(__n >> 2)) | (~__b & _Q_TRUTH(__n))));                                        \
  }
/* The function of `__c` whose table is two bits. */
#define _Q_TRUTH(table) ((__c & -(long long)((table) >> 1 & 1)) | (~__c & -(long long)((table) & 1)))
_Q_ROTATE(__m128i, _mm, si128, 32) _Q_ROTATE(__m128i, _mm, si128, 64)
_Q_ROTATE(__m256i, _mm256, si256, 32) _Q_ROTATE(__m256i, _mm256, si256, 64)
_Q_ROTATE(__m512i, _mm512, si512, 32) _Q_ROTATE(__m512i, _mm512, si512, 64)

#define _Q_SUM512(scalar, bits)                                       \
  _Q_INLINE scalar _mm512_reduce_add_epi##bits(__m512i __a) {         \
    __q_u##bits __r = 0;                                              \
    int __i;                                                          \
    for (__i = 0; __i < 512 / bits; __i++) __r += _Q_LANE(u##bits, __a); \
    return (scalar)__r;                                               \
  }
_Q_SUM512(int, 32)
_Q_SUM512(long long, 64)

/* Moving lanes */

#define _Q_RESIZE512(wide, narrow, type)                                                                      \
  _Q_INLINE __m512i _mm512_cvtepi##narrow##_epi##wide(type __a)                                               \
  _Q_BY_LANES(__m512i, wide, _Q_LANE(i##wide, __r) = _Q_LANE(i##narrow, __a))                                 \
  _Q_INLINE __m512i _mm512_cvtepu##narrow##_epi##wide(type __a)                                               \
  _Q_BY_LANES(__m512i, wide, _Q_LANE(i##wide, __r) = _Q_LANE(u##narrow, __a))                                 \
  _Q_INLINE type _mm512_cvtepi##wide##_epi##narrow(__m512i __a)                                               \
  _Q_BY_LANES(type, narrow, _Q_LANE(u##narrow, __r) = (__q_u##narrow)_Q_LANE(u##wide, __a))
_Q_RESIZE512(16, 8, __m256i) _Q_RESIZE512(32, 8, __m128i) _Q_RESIZE512(32, 16, __m256i)
_Q_RESIZE512(64, 16, __m128i) _Q_RESIZE512(64, 32, __m256i)

_Q_INLINE __m512i _mm512_shuffle_i32x4(__m512i __a, __m512i __b, int __n)
_Q_BY_LANES(__m512i, 128, _Q_PART(__m128i, __r, __i) = _mm512_extracti32x4_epi32(__i < 2 ? __a : __b, __n >> 2 * __i))
#define _mm512_shuffle_i64x2 _mm512_shuffle_i32x4

/* `step` is the arguments of `op` for one half, which come from `__qz` and `__qw`. */
#define _Q_IMMEDIATE512(op, step, a, b, n)                     \
  __extension__({                                              \
    __m512i __qz = (a), __qw __attribute__((__unused__)) = b;  \
    _Q_PART(__m256i, __qz, 0) = _Q_APPLY(op, step(0), n);      \
    _Q_PART(__m256i, __qz, 1) = _Q_APPLY(op, step(1), n);      \
    __qz;                                                      \
  })
#define _Q_APPLY(op, ...) op(__VA_ARGS__)
#define _Q_Z(half) _Q_PART(__m256i, __qz, half)
#define _Q_ZW(half) _Q_Z(half), _Q_PART(__m256i, __qw, half)
#define _mm512_shuffle_epi32(a, n) _Q_IMMEDIATE512(_mm256_shuffle_epi32, _Q_Z, a, {0}, n)
#define _mm512_bslli_epi128(a, n) _Q_IMMEDIATE512(_mm256_slli_si256, _Q_Z, a, {0}, n)
#define _mm512_bsrli_epi128(a, n) _Q_IMMEDIATE512(_mm256_srli_si256, _Q_Z, a, {0}, n)
#define _mm512_alignr_epi8(a, b, n) _Q_IMMEDIATE512(_mm256_alignr_epi8, _Q_ZW, a, (b), n)
