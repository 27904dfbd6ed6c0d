// Statement expressions, typeof, label addresses, case ranges and the smaller extensions of GNU C.
#include "../../../lower/cases/check.h"

#define MAX(a, b) ({ __auto_type left = (a); __typeof__(b) right = (b); left > right ? left : right; })
#define FIRST_ODD(values) ({ __label__ found; int at = 0; for (;; at++) if (values[at] & 1) goto found; found: at; })

union number { int whole; double real; };
typedef union { int* ints; long* longs; } Pointer __attribute__((transparent_union));
struct empty {};

static int first(Pointer pointer) { return *pointer.ints; }

static int classify(int c) {
  switch (c) {
  case '0' ... '9': return 1;
  case -5 ... -1: return 2;
  default: return 0;
  }
}

static int interpret(const char* code) {
  static void* const steps[] = {&&stop, &&increment, &&twice};
  int value = 0;
  goto* steps[*code++];
increment: value++; goto* steps[*code++];
twice: value *= 2; goto* steps[*code++];
stop: return value;
}

int main(void) {
  int n = 1, values[] = {2, 4, 5};
  CHECK(MAX(n++, 0.5) == 1 && n == 2 && FIRST_ODD(values) + FIRST_ODD(values) == 4);
  typeof(values) same;
  typeof(int*) a, b;
  typeof(n++) unevaluated;
  CHECK(sizeof same == 12 && sizeof a == sizeof b && n == 2 && (n++ ?: 9) == 2 && n == 3);
  CHECK(classify('9') == 1 && classify(-5) == 2 && classify(0) == 0 && interpret("\1\2\1\2") == 6);
  CHECK(((union number)2.5).real == 2.5 && first(values) == 2 && sizeof(struct empty) == 0);
  CHECK((void*)values + 4 == &values[1] && __builtin_types_compatible_p(const int, signed));
  CHECK(sizeof __builtin_choose_expr(0, 'a', 1.0) == 8);
  int dollar$ = ({ ; 1; });
  return dollar$ - 1;
}
