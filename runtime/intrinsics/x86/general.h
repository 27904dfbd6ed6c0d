/* The intrinsics on general registers: bit manipulation, carries, counters and random numbers. */

#define _Q_BIT_FAMILY(type, bits, wide)                                                                           \
  _Q_CONVERT(type, r, _lzcnt_u##bits, type, r, lzcnt)                                                             \
  _Q_CONVERT(type, r, _tzcnt_u##bits, type, r, tzcnt)                                                             \
  _Q_DEFINE1(type, _blsi_u##bits, type, __a & -__a)                                                               \
  _Q_DEFINE1(type, _blsr_u##bits, type, __a & (__a - 1))                                                          \
  _Q_DEFINE1(type, _blsmsk_u##bits, type, __a ^ (__a - 1))                                                        \
  _Q_DEFINE2(type, _andn_u##bits, type, ~__a & __b)                                                               \
  _Q_ALIAS1(type, __blsi_u##bits, type, _blsi_u##bits)                                                            \
  _Q_ALIAS1(type, __blsr_u##bits, type, _blsr_u##bits)                                                            \
  _Q_ALIAS1(type, __blsmsk_u##bits, type, _blsmsk_u##bits)                                                        \
  _Q_ALIAS2(type, __andn_u##bits, type, _andn_u##bits)                                                            \
  _Q_THREE_OPERANDS(type, r, __bextr_u##bits, type, bextr)                                                        \
  _Q_THREE_OPERANDS(type, r, _bzhi_u##bits, type, bzhi)                                                           \
  _Q_THREE_OPERANDS(type, r, _pdep_u##bits, type, pdep)                                                           \
  _Q_THREE_OPERANDS(type, r, _pext_u##bits, type, pext)                                                           \
  _Q_INLINE type _bextr_u##bits(type __a, unsigned __start, unsigned __size) {                                    \
    return __bextr_u##bits(__a, (__start & 255) | (__size & 255) << 8);                                           \
  }                                                                                                               \
  _Q_INLINE type _mulx_u##bits(type __a, type __b, type *__high) {                                                \
    *__high = (type)(__extension__(wide) __a * __b >> bits);                                                      \
    return __a * __b;                                                                                             \
  }                                                                                                               \
  _Q_INLINE unsigned char _addcarry_u##bits(unsigned char __carry, type __a, type __b, type *__r) {               \
    int __first = __builtin_add_overflow(__a, __b, &__a);                                                         \
    return __first | __builtin_add_overflow(__a, (type)(__carry != 0), __r);                                      \
  }                                                                                                               \
  _Q_INLINE unsigned char _subborrow_u##bits(unsigned char __borrow, type __a, type __b, type *__r) {             \
    int __first = __builtin_sub_overflow(__a, __b, &__a);                                                         \
    return __first | __builtin_sub_overflow(__a, (type)(__borrow != 0), __r);                                     \
  }
_Q_BIT_FAMILY(unsigned, 32, unsigned long long)
_Q_BIT_FAMILY(unsigned long long, 64, unsigned __int128)

_Q_CONVERT(unsigned short, r, __lzcnt16, unsigned short, r, lzcnt)
_Q_CONVERT(unsigned short, r, __tzcnt_u16, unsigned short, r, tzcnt)
_Q_UPDATE(unsigned, r, __crc32b, unsigned char, r, crc32)
_Q_UPDATE(unsigned, r, __crc32w, unsigned short, r, crc32)
_Q_UPDATE(unsigned, r, __crc32d, unsigned, r, crc32)
_Q_UPDATE(unsigned long long, r, __crc32q, unsigned long long, r, crc32)
_Q_DEFINE1(int, __bsfq, long long, __builtin_ctzll(__a))
_Q_DEFINE1(int, __bsrq, long long, 63 - __builtin_clzll(__a))
_Q_DEFINE1(int, _bit_scan_forward, int, __builtin_ctz(__a))
_Q_DEFINE1(int, _bit_scan_reverse, int, 31 - __builtin_clz(__a))
_Q_DEFINE1(int, _bswap, int, __builtin_bswap32(__a))
_Q_DEFINE1(long long, _bswap64, long long, __builtin_bswap64(__a))
_Q_DEFINE1(int, _popcnt32, unsigned, __builtin_popcount(__a))
_Q_DEFINE1(long long, _popcnt64, unsigned long long, __builtin_popcountll(__a))

#define _Q_ROTATIONS(type, left, right, mask)                                                         \
  _Q_INLINE type left(type __a, int __n) { return __a << (__n & mask) | __a >> (-__n & mask); }       \
  _Q_INLINE type right(type __a, int __n) { return __a >> (__n & mask) | __a << (-__n & mask); }
_Q_ROTATIONS(unsigned char, __rolb, __rorb, 7)
_Q_ROTATIONS(unsigned short, __rolw, __rorw, 15)
_Q_ROTATIONS(unsigned, __rold, __rord, 31)
_Q_ROTATIONS(unsigned long long, __rolq, __rorq, 63)

_Q_INLINE unsigned long long __rdtsc(void) { return __builtin_ia32_rdtsc(); }
_Q_INLINE unsigned long long __rdtscp(unsigned *__processor) {
  unsigned __low, __high;
  __asm__ __volatile__("rdtscp" : "=a"(__low), "=d"(__high), "=c"(*__processor));
  return (unsigned long long)__high << 32 | __low;
}
_Q_INLINE unsigned long long __rdpmc(int __index) {
  unsigned __low, __high;
  __asm__ __volatile__("rdpmc" : "=a"(__low), "=d"(__high) : "c"(__index));
  return (unsigned long long)__high << 32 | __low;
}
_Q_INLINE void __pause(void) { __builtin_ia32_pause(); }
_Q_INLINE long long _xgetbv(unsigned __index) {
  unsigned __low, __high;
  __asm__ __volatile__("xgetbv" : "=a"(__low), "=d"(__high) : "c"(__index));
  return (long long)((unsigned long long)__high << 32 | __low);
}

#define _Q_RANDOM(instruction, bits, type)                                \
  _Q_INLINE int _##instruction##bits##_step(type *__r) {                  \
    int __ready;                                                          \
    __asm__ __volatile__(#instruction " %0" : "=r"(*__r), "=@ccc"(__ready)); \
    return __ready;                                                       \
  }
_Q_RANDOM(rdrand, 16, unsigned short)
_Q_RANDOM(rdrand, 32, unsigned)
_Q_RANDOM(rdrand, 64, unsigned long long)
_Q_RANDOM(rdseed, 16, unsigned short)
_Q_RANDOM(rdseed, 32, unsigned)
_Q_RANDOM(rdseed, 64, unsigned long long)

/* Caches, and saving the processor's state */

#define _Q_ON_MEMORY(name, instruction) \
  _Q_INLINE void name(void *__p) { __asm__ __volatile__(#instruction " {(%0)|[%0]}" : : "r"(__p) : "memory"); }
_Q_ON_MEMORY(_mm_clflushopt, clflushopt) _Q_ON_MEMORY(_mm_clwb, clwb) _Q_ON_MEMORY(_m_prefetchw, prefetchw)
_Q_ON_MEMORY(_fxsave, fxsave) _Q_ON_MEMORY(_fxsave64, fxsave64)
_Q_ON_MEMORY(_fxrstor, fxrstor) _Q_ON_MEMORY(_fxrstor64, fxrstor64)
#define _Q_ON_STATE(instruction)                                                                          \
  _Q_INLINE void _##instruction(void *__p, long long __mask) {                                            \
    __asm__ __volatile__(#instruction " {(%0)|[%0]}" : : "r"(__p), "a"((int)__mask), "d"((int)(__mask >> 32)) : "memory"); \
  }
_Q_ON_STATE(xsave) _Q_ON_STATE(xsave64) _Q_ON_STATE(xrstor) _Q_ON_STATE(xrstor64)
