// What glibc's inline and fortified headers rely on.
// LEVELS: -O0 -Og -O1 -Os -O2
// OPTIONS: --opt-verify
// SKIP-ENGINE: jit baseline code does not know what only the optimizer can
#include <stdio.h>
#include <string.h>

#define INLINE extern inline __attribute__((always_inline, gnu_inline))

// None of these has a definition to link with.
INLINE int print(char* out, const char* format, ...) {
  return sprintf(out, format, __builtin_va_arg_pack()) + 100 * __builtin_va_arg_pack_len();
}
INLINE int is_known(int x) { return __builtin_constant_p(x); }
INLINE long room(const void* p) { return __builtin_object_size(p, 0); }

int main(int argc, char** argv) {
  char text[32];
  if (print(text, "%d %s %.1f", 7, "up", 2.5) != 308 || strcmp(text, "7 up 2.5") != 0) return 1;
  if (is_known(argc) || room(argv) != -1) return 2;
#ifdef __OPTIMIZE__
  if (!is_known(3) || room(text + 2) != 30) return 3;
#endif
  return 0;
}
