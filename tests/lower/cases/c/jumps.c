// Computed gotos, jumps out of statement expressions, wide switches and asm goto.
// SKIP-ENGINE: interpreter it uses asm goto
#include "../check.h"

static int interpret(const char* code) {
  static const int offsets[] = {&&stop - &&stop, &&add - &&stop, &&twice - &&stop};
  int value = 0;
next:
  goto*(&&stop + offsets[*code++ - '0']);
add:
  ++value;
  goto next;
twice:
  value *= 2;
  goto next;
stop:
  return value;
}

static int classify(__int128 n) {
  switch (n) {
  case -3 ... 3: return 1;
  case (__int128)1 << 100: return 2;
  default: return 3;
  }
}

static int is_zero(int n) {
#ifdef __aarch64__
  __asm__ goto("cbz %w0, %l[zero]" : : "r"(n) : : zero);
#else
  __asm__ goto("test %0, %0; jz %l[zero]" : : "r"(n) : "cc" : zero);
#endif
  return 0;
zero:
  return 1;
}

int main(void) {
  CHECK(interpret("11220") == 8);
  CHECK(classify(-3) == 1 && classify((__int128)1 << 100) == 2 && classify((__int128)1 << 64) == 3);
  CHECK(is_zero(0) && !is_zero(4));
  int total = 0;
  for (int i = 0; i < 9; ++i) {
    total += i + ({
      if (i == 1) continue;
      if (i == 4) break;
      10;
    });
  }
  CHECK(total == 35);
}
