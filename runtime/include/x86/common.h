/* The types of the x86 intrinsics.

   The headers hold types, constants, and the intrinsics that take an immediate, which are macros. The functions are
   part of the compiler: `#pragma quern intrinsics SET` defines those of a set that the translation unit mentions. */
#ifndef _Q_X86_COMMON_H
#define _Q_X86_COMMON_H

#ifndef __x86_64__
#error "the x86 intrinsics exist only on x86-64"
#endif

#define _Q_VECTOR(lane, size, name) typedef lane name __attribute__((__vector_size__(size)));
#define _Q_REGISTER(lane, size, name)                                      \
  typedef lane name __attribute__((__vector_size__(size), __may_alias__)); \
  typedef lane name##_u __attribute__((__vector_size__(size), __may_alias__, __aligned__(1)));

_Q_REGISTER(int, 8, __m64)
_Q_REGISTER(float, 16, __m128)
_Q_REGISTER(double, 16, __m128d)
_Q_REGISTER(long long, 16, __m128i)
_Q_VECTOR(char, 8, __v8qi)
_Q_VECTOR(short, 8, __v4hi)
_Q_VECTOR(int, 8, __v2si)
_Q_VECTOR(char, 16, __v16qi)
_Q_VECTOR(signed char, 16, __v16qs)
_Q_VECTOR(unsigned char, 16, __v16qu)
_Q_VECTOR(short, 16, __v8hi)
_Q_VECTOR(unsigned short, 16, __v8hu)
_Q_VECTOR(int, 16, __v4si)
_Q_VECTOR(unsigned, 16, __v4su)
_Q_VECTOR(long long, 16, __v2di)
_Q_VECTOR(unsigned long long, 16, __v2du)
_Q_VECTOR(float, 16, __v4sf)
_Q_VECTOR(double, 16, __v2df)

/* For memory of any type and alignment. */
typedef short __q_short __attribute__((__may_alias__, __aligned__(1)));
typedef int __q_int __attribute__((__may_alias__, __aligned__(1)));
typedef long long __q_long __attribute__((__may_alias__, __aligned__(1)));
typedef float __q_float __attribute__((__may_alias__, __aligned__(1)));
typedef double __q_double __attribute__((__may_alias__, __aligned__(1)));

/* Piece number `index` of a variable. */
#define _Q_PART(type, whole, index) ((type *)&(whole))[index]

/* Expressions that are one instruction with an immediate. */
#define _Q_IMMEDIATE1(type, instruction, a, i)                                                   \
  __extension__({                                                                                \
    type __qr;                                                                                   \
    __asm__(#instruction " {%2, %1, %0|%0, %1, %2}" : "=x"(__qr) : "x"((type)(a)), "n"((i) & 255)); \
    __qr;                                                                                        \
  })
#define _Q_IMMEDIATE2(type, instruction, a, b, i)                                                \
  __extension__({                                                                                \
    type __qr = (a);                                                                             \
    __asm__(#instruction " {%2, %1, %0|%0, %1, %2}" : "+x"(__qr) : "x"((type)(b)), "n"((i) & 255)); \
    __qr;                                                                                        \
  })

#endif
