/* Bit and byte utilities (C23 7.18), for a C library that lacks them. */
#if __STDC_HOSTED__ && __has_include_next(<stdbit.h>)
#include_next <stdbit.h>
#elif !defined __STDC_VERSION_STDBIT_H__
#define __STDC_VERSION_STDBIT_H__ 202311L

#include <stddef.h>
#include <stdint.h>

#define __STDC_ENDIAN_LITTLE__ __ORDER_LITTLE_ENDIAN__
#define __STDC_ENDIAN_BIG__ __ORDER_BIG_ENDIAN__
#define __STDC_ENDIAN_NATIVE__ __BYTE_ORDER__

#ifdef __cplusplus
#define _Q_BOOL bool
#else
#define _Q_BOOL _Bool
#endif

#define _Q_BITS(result, name, suffix, type, value) \
  static __inline__ result stdc_##name##_##suffix(type __x) { return (result)(value); }
#define _Q_BIT_FUNCTIONS(s, type)                                                                 \
  _Q_BITS(unsigned, bit_width, s, type, __x ? 64 - __builtin_clzll(__x) : 0)                      \
  _Q_BITS(unsigned, leading_zeros, s, type, sizeof __x * 8 - stdc_bit_width_##s(__x))             \
  _Q_BITS(unsigned, leading_ones, s, type, stdc_leading_zeros_##s((type)~__x))                    \
  _Q_BITS(unsigned, trailing_zeros, s, type, __x ? (size_t)__builtin_ctzll(__x) : sizeof __x * 8) \
  _Q_BITS(unsigned, trailing_ones, s, type, stdc_trailing_zeros_##s((type)~__x))                  \
  _Q_BITS(unsigned, first_leading_one, s, type, __x ? stdc_leading_zeros_##s(__x) + 1 : 0)        \
  _Q_BITS(unsigned, first_leading_zero, s, type, stdc_first_leading_one_##s((type)~__x))          \
  _Q_BITS(unsigned, first_trailing_one, s, type, __x ? stdc_trailing_zeros_##s(__x) + 1 : 0)      \
  _Q_BITS(unsigned, first_trailing_zero, s, type, stdc_first_trailing_one_##s((type)~__x))        \
  _Q_BITS(unsigned, count_ones, s, type, __builtin_popcountll(__x))                               \
  _Q_BITS(unsigned, count_zeros, s, type, stdc_count_ones_##s((type)~__x))                        \
  _Q_BITS(_Q_BOOL, has_single_bit, s, type, stdc_count_ones_##s(__x) == 1)                        \
  _Q_BITS(type, bit_floor, s, type, __x ? (type)1 << (stdc_bit_width_##s(__x) - 1) : 0)           \
  _Q_BITS(type, bit_ceil, s, type, __x > 1 ? stdc_bit_floor_##s((type)(__x - 1)) << 1 : 1)
_Q_BIT_FUNCTIONS(uc, unsigned char)
_Q_BIT_FUNCTIONS(us, unsigned short)
_Q_BIT_FUNCTIONS(ui, unsigned)
_Q_BIT_FUNCTIONS(ul, unsigned long)
_Q_BIT_FUNCTIONS(ull, unsigned long long)

#ifndef __cplusplus
#define _Q_BY_WIDTH(name, x)                                                                         \
  _Generic((x), unsigned char: name##_uc, unsigned short: name##_us, unsigned: name##_ui,            \
           unsigned long: name##_ul, unsigned long long: name##_ull)(x)
#define stdc_leading_zeros(x) _Q_BY_WIDTH(stdc_leading_zeros, x)
#define stdc_leading_ones(x) _Q_BY_WIDTH(stdc_leading_ones, x)
#define stdc_trailing_zeros(x) _Q_BY_WIDTH(stdc_trailing_zeros, x)
#define stdc_trailing_ones(x) _Q_BY_WIDTH(stdc_trailing_ones, x)
#define stdc_first_leading_zero(x) _Q_BY_WIDTH(stdc_first_leading_zero, x)
#define stdc_first_leading_one(x) _Q_BY_WIDTH(stdc_first_leading_one, x)
#define stdc_first_trailing_zero(x) _Q_BY_WIDTH(stdc_first_trailing_zero, x)
#define stdc_first_trailing_one(x) _Q_BY_WIDTH(stdc_first_trailing_one, x)
#define stdc_count_zeros(x) _Q_BY_WIDTH(stdc_count_zeros, x)
#define stdc_count_ones(x) _Q_BY_WIDTH(stdc_count_ones, x)
#define stdc_has_single_bit(x) _Q_BY_WIDTH(stdc_has_single_bit, x)
#define stdc_bit_width(x) _Q_BY_WIDTH(stdc_bit_width, x)
#define stdc_bit_floor(x) _Q_BY_WIDTH(stdc_bit_floor, x)
#define stdc_bit_ceil(x) _Q_BY_WIDTH(stdc_bit_ceil, x)
#endif

#endif
