// What only x86 has is unknown elsewhere.
// TARGET: aarch64-linux-gnu
typedef long double __float128, __float80;
long double suffixed = 1.0w;                          // error: suffix 'w'
typedef float extended __attribute__((mode(XF)));     // error: XF
void convention(void) __attribute__((regparm(1)));    // warning: 'regparm' attribute ignored
__attribute__((target("avx2"))) void wide(void) {}    // error: avx2
__attribute__((target("+crc"))) void checksum(void) {}
#if __has_attribute(force_align_arg_pointer) || __has_builtin(__builtin_ia32_pause) || __has_builtin(__builtin_cpu_is)
#error
#endif
