// _Generic sees the type after lvalue conversion, and evaluates only the branch that it selects.
#include "../../../lower/cases/check.h"

#define KIND(x) \
  _Generic((x), char: 1, signed char: 2, int: 3, unsigned: 4, long: 5, float: 6, char*: 7, const char*: 8, \
           int (*)(void): 9, default: 0)

int main(void) {
  const volatile int qualified = 0;
  _Atomic long atomic = 0;
  char array[2];
  const char text[] = "";
  short narrow = 0;
  CHECK(KIND((char)0) == 1 && KIND((signed char)0) == 2 && KIND('a') == 3);
  CHECK(KIND(qualified) == 3 && KIND(atomic) == 5 && KIND((const int)0) == 3);
  CHECK(KIND(array) == 7 && KIND("") == 7 && KIND(text) == 8 && KIND(main) == 9);
  CHECK(KIND(narrow) == 0 && KIND(+narrow) == 3 && KIND(narrow << 1L) == 3 && KIND(1.0f + 1L) == 6);
  CHECK(KIND(0x80000000) == 4 && KIND(2147483648) == 5 && KIND(1u + 1L) == 5 && KIND(!1.0) == 3);
  CHECK(KIND(1 ? array : text) == 8 && KIND(1 ? array : (void*)0) == 7 && KIND((0, array)) == 7);

  int first = 0, second = 0;
  _Generic(first++, int: second, default: first) = 5;
  CHECK(first == 0 && second == 5);
  _Static_assert(_Generic(1, int: 1, default: 0), "a selection is a constant");
}
