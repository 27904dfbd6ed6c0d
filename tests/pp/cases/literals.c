// The values of numbers, characters and strings.
// OPTIONS: -std=gnu2x -Wno-multichar
#include <string.h>

#define SAME(a, ...) (sizeof(a) == sizeof(__VA_ARGS__) && memcmp(a, __VA_ARGS__, sizeof(a)) == 0)

_Static_assert(0x1F == 31 && 017 == 15 && 0b101 == 5 && 1'000 == 1000 && 18446744073709551615u == ~0ul);
_Static_assert(sizeof(1l) == 8 && sizeof(1uLL) == 8 && sizeof(1.f) == 4 && sizeof(1e0L) == 16);
_Static_assert('\n' == 10 && '\0' == 0 && '\xff' == (char)-1 && 'ab' == 0x6162 && '\e' == 27);
_Static_assert(L'é' == 0xe9 && u'\u20ac' == 0x20ac && U'😀' == 0x1f600 && u8'a' == 97);

int main(void) {
  if (0x1.8p1 != 3 || .5e1 != 5 || 09.5 != 9.5) return 1;
  if (!SAME("\x4" "1\1011", (char[]){4, '1', 'A', '1', 0})) return 2;
  if (!SAME("\u00e9é", "\xc3\xa9\xc3\xa9")) return 3;
  if (!SAME("a" u"😀", (unsigned short[]){'a', 0xd83d, 0xde00, 0})) return 4;
  if (!SAME(L"é" "\x100", (int[]){0xe9, 0x100, 0})) return 5;
  return !SAME(R"x(\n)")x", "\\n)\"");
}
