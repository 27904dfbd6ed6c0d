/* The types of the x86 intrinsics, and the macros that define families of them.

   An intrinsic is C on vectors where C has the operation, and otherwise one instruction of inline assembly. Those that
   take an immediate are macros. Quern keeps only 128-bit vectors in registers, so a wider intrinsic works on halves. */
#ifndef _Q_X86_COMMON_H
#define _Q_X86_COMMON_H

#define _Q_VECTOR(lane, size, name) typedef lane name __attribute__((__vector_size__(size)));
#define _Q_REGISTER(lane, size, name)                                      \
  typedef lane name __attribute__((__vector_size__(size), __may_alias__)); \
  typedef lane name##_u __attribute__((__vector_size__(size), __may_alias__, __aligned__(1)));

_Q_REGISTER(int, 8, __m64)
_Q_REGISTER(float, 16, __m128)
_Q_REGISTER(double, 16, __m128d)
_Q_REGISTER(long long, 16, __m128i)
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

#define _Q_INLINE extern __inline__ __attribute__((__gnu_inline__, __always_inline__, __artificial__))
#define _Q_MAKE(type, ...) __extension__(type){__VA_ARGS__}
/* Piece number `index` of a variable. */
#define _Q_PART(type, whole, index) ((type *)&(whole))[index]

/* Functions that are one expression. */
#define _Q_DEFINE1(result, name, type, ...) _Q_INLINE result name(type __a) { return (result)(__VA_ARGS__); }
#define _Q_DEFINE2(result, name, type, ...) _Q_INLINE result name(type __a, type __b) { return (result)(__VA_ARGS__); }
#define _Q_OPERATOR(type, name, lanes, op) _Q_DEFINE2(type, name, type, (lanes)__a op (lanes)__b)
#define _Q_LOAD(type, name, pointee, memory) _Q_INLINE type name(pointee const *__p) { return *(memory const *)__p; }
#define _Q_STORE(type, name, pointee, memory) _Q_INLINE void name(pointee *__p, type __a) { *(memory *)__p = __a; }

/* Functions that are one instruction. `to` and `from` are constraints. */
#define _Q_CONVERT(result, to, name, type, from, instruction)           \
  _Q_INLINE result name(type __a) {                                     \
    result __r;                                                         \
    __asm__(#instruction " {%1, %0|%0, %1}" : "=" #to(__r) : #from(__a)); \
    return __r;                                                         \
  }
#define _Q_UNARY(type, name, instruction) _Q_CONVERT(type, x, name, type, x, instruction)
#define _Q_UPDATE(result, to, name, type, from, instruction)            \
  _Q_INLINE result name(result __a, type __b) {                         \
    __asm__(#instruction " {%1, %0|%0, %1}" : "+" #to(__a) : #from(__b)); \
    return __a;                                                         \
  }
#define _Q_BINARY(type, name, instruction) _Q_UPDATE(type, x, name, type, x, instruction)
#define _Q_THREE_OPERANDS(result, in, name, type, instruction)                       \
  _Q_INLINE result name(result __a, type __b) {                                      \
    __asm__(#instruction " {%2, %1, %0|%0, %1, %2}" : "=" #in(__a) : #in(__a), #in(__b)); \
    return __a;                                                                      \
  }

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
