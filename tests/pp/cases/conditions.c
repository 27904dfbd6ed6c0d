// The arithmetic of #if.
// MODE: syntax
// OPTIONS: -std=c2x
#define HAS(x) defined(x##_FLAG)
#define A_FLAG
#if !(1 + 2 * 3 == 7 && -7 / 2 == -3 && -7 % 2 == -1 && (1 | 6 & 3 ^ 8) == 11 && ~0 == -1)
#error precedence
#endif
#if -1 < 0u || (1 ? -1 : 0u) < 0 || 0xffffffffffffffff < 0 || -1 >> 70 != -1 || 1u << 63 >> 63 != 1
#error signedness
#endif
#if (0 && 1 / 0) || !(1 || 1 / 0) || (1 ? 0 : 1 / 0) || (0 ? 1 : 0 ? 2 : 0)
#error short circuit
#endif
#if 'a' != 97 || '\377' >= 0 || L'\xffffffff' != -1 || U'é' != 0xe9 || u'a' - 98 < 0
#error characters
#endif
#if 010 != 8 || 0b11 != 3 || 1'000 != 1000 || 5ULL != 5 || !true || false || unknown || int
#error operands
#endif
#if !HAS(A) || HAS(B) || !defined __has_include || !__has_include(<linux/limits.h>) || __has_include("absent.h")
#error tests
#endif
#if 0x7fffffffffffffff + 1  // warning: integer overflow
#endif
#if (-0x7fffffffffffffff - 1) / -1  // warning: integer overflow
#endif
int declared;
