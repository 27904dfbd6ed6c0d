// TARGET: aarch64-linux-gnu
// OPTIONS: -march=armv8-a+crc -lm
#include <arm_acle.h>
#include <assert.h>
#include <fenv.h>
#include <fpu_control.h>
#include <string.h>

int main(void) {
  // The check values of CRC-32 and CRC-32C.
  uint64_t first;
  memcpy(&first, "12345678", 8);
  assert(~__crc32b(__crc32d(~0u, first), '9') == 0xcbf43926);
  assert(~__crc32cb(__crc32ch(__crc32ch(__crc32cw(~0u, first), first >> 32), first >> 48), '9') == 0xe3069283);
  assert(__clz(0) == 32 && __clzll(1) == 63 && __cls(~0u) == 31);
  assert(__rev(0x01020304) == 0x04030201 && __rev16(0x01020304) == 0x02010403 && __rbitl(1) == 1ul << 63);
  assert(__ror(1, 1) == 0x80000000 && __rorll(5, 64) == 5);
  __dmb(11);
  __yield();

  fpu_control_t control;
  _FPU_GETCW(control);
  _FPU_SETCW(control | FE_UPWARD);
  assert(fegetround() == FE_UPWARD);
  _FPU_SETFPSR(FE_INEXACT);
  assert(fetestexcept(FE_ALL_EXCEPT) == FE_INEXACT && __builtin_aarch64_get_fpsr() == FE_INEXACT);
}
