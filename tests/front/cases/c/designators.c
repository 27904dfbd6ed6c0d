// Designators, brace elision and compound literals, in static and automatic objects alike.
#include "../../../lower/cases/check.h"

struct inner { int a[2]; char name[4]; };
struct outer { int first; struct inner inner; union { char c; long l; }; int last; };

#define CASES(storage)                                                                             \
  {                                                                                                \
    storage struct outer elided = {1, 2, 3, "ab", 4, 5};                                           \
    CHECK(elided.inner.a[1] == 3 && elided.inner.name[1] == 'b' && elided.c == 4 && elided.last == 5); \
    storage struct outer resumed = {.inner.a[1] = 7, 'x', .l = -1, 8};                             \
    CHECK(!resumed.first && resumed.inner.name[0] == 'x' && resumed.l == -1 && resumed.last == 8); \
    storage int sized[] = {[4] = 1, 2, [0 ... 2] = 3, [1] = 4};                                    \
    CHECK(sizeof sized == 24 && sized[0] == 3 && sized[1] == 4 && !sized[3] && sized[5] == 2);     \
    storage struct inner replaced[] = {[0].a[1] = 9, [0] = {{1}}, [1].name = {"q"}};               \
    CHECK(replaced[0].a[0] == 1 && !replaced[0].a[1] && replaced[1].name[0] == 'q');               \
  }

static int* const numbers = (int[]){1, 2, 3} + 1;
static const char* const tail = &"text"[2];

int main(void) {
  CASES(static)
  CASES(auto)
  CHECK(numbers[1] == 3 && *tail == 'x' && sizeof (char[]){"abc"} == 4);
  for (int i = 0; i < 2; i++) CHECK(++(struct outer){.last = i}.last == i + 1);
}
