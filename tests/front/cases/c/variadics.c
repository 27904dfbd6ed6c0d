// va_arg finds each class of argument, in registers and after they run out.
#include "../../../lower/cases/check.h"

#include <stdarg.h>

struct mixed { double real; long whole; };
struct large { long parts[3]; };

static long double add_up(const char* kinds, va_list list) {
  long double total = 0;
  for (; *kinds; kinds++) {
    if (*kinds == 'i') total += va_arg(list, int);
    if (*kinds == 'd') total += va_arg(list, double);
    if (*kinds == 'L') total += va_arg(list, long double);
    if (*kinds == 'w') total += va_arg(list, __int128);
    if (*kinds == 'l') total += va_arg(list, struct large).parts[2];
    if (*kinds == 'm') {
      struct mixed value = va_arg(list, struct mixed);
      total += value.real * value.whole;
    }
  }
  return total;
}

static long double total(const char* kinds, ...) {
  va_list list, copy;
  va_start(list, kinds);
  va_copy(copy, list);
  long double result = add_up(kinds, list);
  CHECK(add_up(kinds, copy) == result);
  va_end(copy);
  va_end(list);
  return result;
}

int main(void) {
  struct mixed m = {0.5, 4};
  CHECK(total("id", (signed char)-1, 1.5f) == 0.5);
  CHECK(total("dddddddddd", 1., 2., 3., 4., 5., 6., 7., 8., 9., 10.) == 55);
  CHECK(total("iiiiwim", 1, 2, 3, 4, (__int128)5, 6, m) == 23);
  CHECK(total("mmmmmmdlL", m, m, m, m, m, m, 1., (struct large){{0, 0, 7}}, 0.25L) == 20.25);
}
