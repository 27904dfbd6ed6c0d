// Optimized functions that strain the allocator give what their unoptimized twins give.
// OPTIONS: --opt-verify
// LEVELS: -Og -O2 -Os
// SKIP-ENGINE: interpreter it uses inline assembly and backtrace
#include <execinfo.h>

#define TWINS(name, parameters, ...)                                    \
  __attribute__((noipa)) static long name parameters { __VA_ARGS__ }    \
  __attribute__((optimize("O0"))) static long name##_plain parameters { __VA_ARGS__ }
#define EACH(f) f(0) f(1) f(2) f(3) f(4) f(5) f(6) f(7) f(8) f(9) f(10) f(11) f(12) f(13) f(14) f(15) f(16) f(17)

static unsigned long table[64];
__attribute__((noipa)) static unsigned long clobber(unsigned long x) {
#ifdef __aarch64__
  __asm__ volatile("mov x1, xzr; mov x2, xzr; mov x8, xzr; mov x15, xzr; movi v1.16b, #0" ::: "x1", "x2", "x8", "x15", "v1");
#else
  __asm__ volatile("xor %%ecx, %%ecx; xor %%esi, %%esi; xor %%r8d, %%r8d; xor %%r10d, %%r10d; pxor %%xmm1, %%xmm1"
                   ::: "rcx", "rsi", "r8", "r10", "xmm1");
#endif
  return x * 3 + 1;
}

#define DECLARE(n) unsigned long v##n = clobber(seed + n); double d##n = v##n % 9;
#define STEP(n) v##n += (last >> (v##n & 7)) + last / (v##n | 1); d##n += last & 3; table[v##n % 64] = last = v##n;
#define SUM(n) sum = sum * 31 + v##n + (long)d##n;

// More live values than registers, fixed registers for shifts and division, and a rare call.
TWINS(crowded, (unsigned long seed), unsigned long last = 1, sum = 0; EACH(DECLARE)
      for (int i = 0; i < 40; i++) { EACH(STEP) if (__builtin_expect(i % 16 == 3, 0)) last = clobber(last); }
      EACH(SUM) return sum;)

// The moves on the back edge form a cycle through registers and the frame.
TWINS(rotating, (unsigned long seed), unsigned long sum = 0; EACH(DECLARE)
      for (int i = 0; i < 23; i++) {
        unsigned long t = v0;
        v0 = v1, v1 = v2, v2 = v3, v3 = v4, v4 = v5, v5 = v6, v6 = v7, v7 = v8, v8 = v9, v9 = v10, v10 = v11;
        v11 = v12, v12 = v13, v13 = v14, v14 = v15, v15 = v16, v16 = v17, v17 = t;
      }
      EACH(SUM) return sum;)

// The unwinder must get through a function whose prologue is not at its start.
static int depth;
__attribute__((noipa)) static int count_frames(void) {
  void* frames[32];
  return depth = backtrace(frames, 32);
}
__attribute__((noipa)) static int wrapped(int n, int kept) {
  if (n < 0) return kept;
  return count_frames() * 0 + kept + n;
}

int main(void) {
  for (unsigned long seed = 0; seed < 5; seed++) {
    if (crowded(seed) != crowded_plain(seed) || rotating(seed) != rotating_plain(seed)) return 1;
  }
  const int direct = count_frames();
  return wrapped(-1, 5) != 5 || wrapped(2, 5) != 7 || depth != direct + 1 ? 2 : 0;
}
