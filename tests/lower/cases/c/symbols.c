// Aliases, weak references, indirect functions, constructors, thread-local storage and pooled strings.
#include "../check.h"

int early(void) __attribute__((alias("seven")));
static int seven(void) { return 7; }
int counter = 3;
extern int same_counter __attribute__((alias("counter")));
extern int absent __attribute__((weak));
static int optional(void) __attribute__((weakref("nowhere")));
static int (*choose(void))(void) { return seven; }
int indirect(void) __attribute__((ifunc("choose")));
int renamed(void) __asm__("early");

static int order;
__attribute__((constructor(200))) static void second(void) { order = order * 10 + 2; }
__attribute__((constructor(101))) static void first(void) { order = order * 10 + 1; }

static int next(void) {
  static _Thread_local int value = 5;
  return value++;
}

int main(void) {
  CHECK(early() == 7 && indirect() == 7 && renamed() == 7 && same_counter == 3 && !&absent && !optional);
  CHECK(order == 12 && next() == 5 && next() == 6);
  const char *volatile a = "pooled", *volatile b = "pooled";
  CHECK(a == b && "a\0b"[2] == 'b' && L"wide"[3] == 'e');
}
