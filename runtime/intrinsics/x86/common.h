/* The macros that define families of intrinsics.

   An intrinsic is C on vectors where C has the operation, and otherwise one instruction of inline assembly. Those that
   take an immediate are macros. Quern keeps only 128-bit vectors in registers, so a wider intrinsic works on halves. */

/* Opens every definition, and is followed by the result's type. A function must come after those that it calls. */
#define _Q_INLINE `
#define _Q_MAKE(type, ...) __extension__(type){__VA_ARGS__}

/* Functions that are one expression. */
#define _Q_DEFINE1(result, name, type, ...) _Q_INLINE result name(type __a) { return (result)(__VA_ARGS__); }
#define _Q_DEFINE2(result, name, type, ...) _Q_INLINE result name(type __a, type __b) { return (result)(__VA_ARGS__); }
#define _Q_OPERATOR(type, name, lanes, op) _Q_DEFINE2(type, name, type, (lanes)__a op (lanes)__b)
#define _Q_LOAD(type, name, pointee, memory) _Q_INLINE type name(pointee const *__p) { return *(memory const *)__p; }
#define _Q_ALIAS1(result, name, type, other) _Q_DEFINE1(result, name, type, other(__a))
#define _Q_ALIAS2(result, name, type, other) _Q_DEFINE2(result, name, type, other(__a, __b))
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

/* Functions that make a vector from a list of its lanes, in both orders. */
#define _Q_UP4(type, p) type p##0, type p##1, type p##2, type p##3
#define _Q_UP8(type, p) _Q_UP4(type, p##0), _Q_UP4(type, p##1)
#define _Q_UP16(type, p) _Q_UP8(type, p##0), _Q_UP8(type, p##1)
#define _Q_DOWN4(type, p) type p##3, type p##2, type p##1, type p##0
#define _Q_DOWN8(type, p) _Q_DOWN4(type, p##1), _Q_DOWN4(type, p##0)
#define _Q_DOWN16(type, p) _Q_DOWN8(type, p##1), _Q_DOWN8(type, p##0)
#define _Q_UP32(type, p) _Q_UP16(type, p##0), _Q_UP16(type, p##1)
#define _Q_DOWN32(type, p) _Q_DOWN16(type, p##1), _Q_DOWN16(type, p##0)
#define _Q_UP64(type, p) _Q_UP32(type, p##0), _Q_UP32(type, p##1)
#define _Q_DOWN64(type, p) _Q_DOWN32(type, p##1), _Q_DOWN32(type, p##0)
#define _Q_SETTERS(result, set, setr, count, lane, lanes)                                              \
  _Q_INLINE result set(_Q_DOWN##count(lane, __e)) { return (result)_Q_MAKE(lanes, _Q_UP##count(, __e)); } \
  _Q_INLINE result setr(_Q_UP##count(lane, __e)) { return (result)_Q_MAKE(lanes, _Q_UP##count(, __e)); }
