// Questions to the optimizer do not evaluate their operand, even in a function that runs without being optimized.
#include <setjmp.h>

#include "../check.h"

static jmp_buf buffer;

__attribute__((noipa)) static int ask(char** null, int zero) {
  if (setjmp(buffer)) return 1;
  return __builtin_constant_p(**null) + __builtin_constant_p(7 / zero) + (__builtin_object_size(*null, 0) != -1ul);
}

int main(void) {
  CHECK(ask(0, 0) == 0);
  // This one does.
  int words[2], *next = words;
  CHECK(__atomic_is_lock_free(sizeof(int), next++) && next == words + 1);
}
