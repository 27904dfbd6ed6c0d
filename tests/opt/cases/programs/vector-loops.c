// Vectorized loops give what the same loops give unoptimized, for every short length and every overlap.
// LEVELS: -O2 -O3
// OPTIONS: --opt-verify
#include <string.h>

#define KERNEL(name, T, ...)                                                                  \
  __attribute__((noinline)) static long name(T* a, T* b, int n) { long r = 0; __VA_ARGS__; return r; } \
  static long name##_slow(volatile T* a, volatile T* b, int n) { long r = 0; __VA_ARGS__; return r; }   \
  static int check_##name(void) {                                                             \
    for (int n = 0; n < 40; n++) {                                                            \
      for (int gap = -18; gap <= 18; gap++) {                                                 \
        T x[100], y[100];                                                                     \
        for (int i = 0; i < 100; i++) x[i] = y[i] = (T)(i * 37 % 101 - 30);                   \
        if (name(x + 20, x + 20 + gap, n) != name##_slow(y + 20, y + 20 + gap, n)) return 1;  \
        if (memcmp(x, y, sizeof x) != 0) return 1;                                            \
      }                                                                                       \
    }                                                                                         \
    return 0;                                                                                 \
  }

KERNEL(add_bytes, unsigned char, for (int i = 0; i < n; i++) a[i] += b[i])
KERNEL(copy_forward, char, while (n--) *a++ = *b++)
KERNEL(scale_shorts, short, for (int i = 0; i < n; i++) a[i] = b[i] ^ 5)
KERNEL(clamp, int, for (int i = 0; i < n; i++) a[i] = b[i] > 9 ? 9 : b[i])
KERNEL(iota, unsigned, for (unsigned i = 0; i < (unsigned)n; i++) a[i] = i * 3 + (b[i] >> 2) * b[i])
KERNEL(sum, int, int s = 1; for (int i = 0; i < n; i++) s += a[i] ^ b[i]; r = s)
KERNEL(parity, unsigned char, unsigned char s = 1; for (int i = 0; i < n; i++) s ^= a[i]; r = s)
KERNEL(saxpy, float, for (int i = 0; i < n; i++) a[i] = 0.5f * b[i] - a[i])
KERNEL(shift_down, double, for (int i = 0; i < n; i++) a[i] = a[i + 1] + b[i])
KERNEL(shift_up, long, for (int i = 0; i < n; i++) a[i + 1] = b[i] + 1)
KERNEL(fill, int, for (int i = 0; i < n; i++) a[i] = -1)
KERNEL(fill_to_end, long, __auto_type end = a + n; while (a != end) *a++ = 7; r = end - a)

int main(void) {
  return check_add_bytes() || check_copy_forward() || check_scale_shorts() || check_clamp() || check_iota() ||
         check_sum() || check_parity() || check_saxpy() || check_shift_down() || check_shift_up() || check_fill() ||
         check_fill_to_end();
}
