/* The scalar intrinsics of the Arm C Language Extensions: checksums, bit operations, hints and barriers. */
#ifndef _Q_ARM_ACLE_H
#define _Q_ARM_ACLE_H

#ifndef __aarch64__
#error "<arm_acle.h> exists only on AArch64"
#endif

#include <stdint.h>

#define _Q_ACLE static __inline__ __attribute__((__always_inline__, __unused__))

#define _Q_CRC(name, instruction, type, width)                                                              \
  _Q_ACLE uint32_t name(uint32_t __sum, type __data) {                                                      \
    __asm__(".arch_extension crc\n\t" instruction " %w0, %w0, %" width "1" : "+r"(__sum) : "r"(__data)); \
    return __sum;                                                                                           \
  }
_Q_CRC(__crc32b, "crc32b", uint8_t, "w")
_Q_CRC(__crc32h, "crc32h", uint16_t, "w")
_Q_CRC(__crc32w, "crc32w", uint32_t, "w")
_Q_CRC(__crc32d, "crc32x", uint64_t, "x")
_Q_CRC(__crc32cb, "crc32cb", uint8_t, "w")
_Q_CRC(__crc32ch, "crc32ch", uint16_t, "w")
_Q_CRC(__crc32cw, "crc32cw", uint32_t, "w")
_Q_CRC(__crc32cd, "crc32cx", uint64_t, "x")

#define _Q_UNARY(name, instruction, result, type, width)                                  \
  _Q_ACLE result name(type __value) {                                                     \
    __asm__(instruction " %" width "0, %" width "1" : "=r"(__value) : "r"(__value)); \
    return (result)__value;                                                               \
  }
#define _Q_BITS(suffix, type, width)                                                              \
  _Q_UNARY(__clz##suffix, "clz", unsigned int, type, width)                                       \
  _Q_UNARY(__cls##suffix, "cls", unsigned int, type, width)                                       \
  _Q_UNARY(__rev##suffix, "rev", type, type, width)                                               \
  _Q_UNARY(__rev16##suffix, "rev16", type, type, width)                                           \
  _Q_UNARY(__rbit##suffix, "rbit", type, type, width)                                             \
  _Q_ACLE type __ror##suffix(type __value, uint32_t __count) {                                    \
    return __value >> (__count % (8 * sizeof(type))) | __value << (-__count % (8 * sizeof(type))); \
  }
_Q_BITS(, uint32_t, "w")
_Q_BITS(l, unsigned long, "x")
_Q_BITS(ll, uint64_t, "x")

#define __nop() __asm__ __volatile__("nop")
#define __yield() __asm__ __volatile__("yield")
#define __wfe() __asm__ __volatile__("wfe" ::: "memory")
#define __sev() __asm__ __volatile__("sev" ::: "memory")
#define __sevl() __asm__ __volatile__("sevl" ::: "memory")
#define __dmb(kind) __asm__ __volatile__("dmb %0" ::"i"(kind) : "memory")
#define __dsb(kind) __asm__ __volatile__("dsb %0" ::"i"(kind) : "memory")
#define __isb(kind) __asm__ __volatile__("isb %0" ::"i"(kind) : "memory")

#undef _Q_BITS
#undef _Q_UNARY
#undef _Q_CRC
#undef _Q_ACLE
#endif
