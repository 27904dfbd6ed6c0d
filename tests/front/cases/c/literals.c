// The types and values of constants and strings.
#include "../../../lower/cases/check.h"

#include <stddef.h>
#include <uchar.h>

#define HAS_TYPE(x, type) _Generic(x, type: 1, default: 0)

int main(void) {
  CHECK(HAS_TYPE(037777777777, unsigned) && HAS_TYPE(4294967295, long) && HAS_TYPE(0xffffffffffffffff, unsigned long));
  CHECK(HAS_TYPE(1lu, unsigned long) && HAS_TYPE(1LL, long long) && 0b101 == 5);
  CHECK(HAS_TYPE(1.f, float) && HAS_TYPE(.1L, long double) && 0x1.8p1 == 3 && 0x.1p4f == 1 && 1e-320 > 0);
  CHECK(0.1f != 0.1 && 0.1 != 0.1L && 16777217.f == 16777216.f);
  CHECK('\377' == (char)-1 && '\x41' == 'A' && '\e' == 27 && 'ab' == 0x6162);
  CHECK(HAS_TYPE(L'a', wchar_t) && HAS_TYPE(u'a', char16_t) && U'\U0001F600' == 0x1f600 && L'한' == 0xd55c);
  CHECK(sizeof "a\0b" == 4 && sizeof "\x1" "2" == 3 && sizeof u8"é" == 3 && "\1234"[1] == '4');
  CHECK(sizeof("a" L"b") == 12 && sizeof u"😀" == 6 && u"😀"[0] == 0xd83d);
  CHECK(sizeof __func__ == 5 && __func__[0] == 'm');
  int caf\u00e9 = 1;
  CHECK(café == 1);
  int digraphs<:2:> = <%1, 2%>;
  CHECK(digraphs<:1:> == 2);
}
