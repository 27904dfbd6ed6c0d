// Bit-fields of every width keep their sign, their neighbours, and the bytes of other members.
#include "../check.h"

struct Mixed { char before; int a : 3; unsigned b : 9; _Bool flag : 1; char after; long wide : 40; };
struct __attribute__((packed)) Packed { signed char lead : 3; long long across : 63; unsigned tail : 22; };
struct __attribute__((packed)) Widest { signed char lead : 7; __int128 all : 127; signed char last : 2; };

int main(void) {
  struct Mixed m = {1, -2, 300, 1, 2, -5};
  CHECK(m.before == 1 && m.a == -2 && m.b == 300 && m.flag && m.after == 2 && m.wide == -5);
  CHECK((m.a = 7) == -1);
  CHECK((m.b += 300) == 88);
  CHECK(m.a++ == -1 && m.a == 0);
  m.flag += 2;
  CHECK(m.flag == 1 && m.before == 1 && m.after == 2);

  struct Packed p = {-1, -3, 0x3fffff};
  p.across = 0x2000000000000001;
  CHECK(p.lead == -1 && p.across == 0x2000000000000001 && p.tail == 0x3fffff);
  p.tail = 5;
  CHECK(--p.across == 0x2000000000000000 && p.tail == 5);

  struct Widest w = {-1, 0, 1};
  w.all = -((__int128)1 << 120);
  CHECK(w.lead == -1 && w.all == -((__int128)1 << 120) && w.last == 1);
}
