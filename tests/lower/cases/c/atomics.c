// _Atomic objects of each kind of type, and updates that need a loop.
// OPTIONS: -latomic
#include "../check.h"

struct Two { short a, b; };
struct Large { long words[5]; };

int main(void) {
  _Atomic int i = 5;
  CHECK(i++ == 5 && (i *= 3) == 18 && (i -= 20) == -2 && (i += 1.5) == 0);
  _Atomic unsigned char byte = 250;
  CHECK((byte += 10) == 4 && (byte /= -1) == 252);
  _Atomic _Bool flag = 0;
  CHECK((flag += 2) == 1);
  _Atomic double d = 1;
  CHECK((d /= 4) == 0.25 && d++ == 0.25 && d == 1.25);
  _Atomic long double x = 2;
  CHECK((x *= x) == 4);
  long array[4];
  long* _Atomic p = array;
  CHECK((p += 3) == array + 3 && p-- == array + 3 && p == array + 2);
  _Atomic struct Two two;
  two = (struct Two){1, 2};
  struct Two plain = two;
  _Atomic struct Large large;
  large = (struct Large){{[4] = 9}};
  struct Large copy = large;
  CHECK(plain.b == 2 && copy.words[4] == 9);
  int word = 12;
  CHECK(__atomic_nand_fetch(&word, 10, __ATOMIC_RELAXED) == ~8 && __sync_fetch_and_or(&word, 8) == ~8 && word == -1);
}
