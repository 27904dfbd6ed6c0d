// Accesses that look independent and are not.
// LEVELS: -O1 -O2 -O3
// OPTIONS: --opt-verify
#include <setjmp.h>
#include <string.h>

#define OPAQUE __attribute__((noipa))

union word {
  float f;
  unsigned u;
};
typedef short __attribute__((may_alias)) any_short;

OPAQUE static unsigned through_union(union word* a, union word* b) {
  a->u = 0;
  b->f = 1;
  return a->u;
}
OPAQUE static int through_may_alias(int* a, any_short* b) {
  *a = 0;
  *b = 5;
  return *a;
}
OPAQUE static int through_bytes(int* a, char* b) {
  *a = 0;
  memset(b, 1, 1);
  return *a;
}

int original = 1;
extern int second_name __attribute__((alias("original")));
OPAQUE static int through_alias(void) {
  original = 2;
  second_name = 3;
  return original;
}

static int sign_of(long double x) {
  union {
    long double value;
    unsigned char bytes[16];
  } u = {x};
  return u.bytes[__LDBL_MANT_DIG__ == 64 ? 9 : 15] >> 7;
}

static jmp_buf landing;
static int progress;
OPAQUE static void leave(void) { longjmp(landing, 1); }
OPAQUE static int across_longjmp(int kept) {
  volatile int changed = 0;
  if (setjmp(landing)) return kept + changed + progress;
  changed = 10;
  progress = 100;
  leave();
  progress = 200;
  return 0;
}

extern char **environ, **__environ;

int main(int argc, char** argv) {
  union word w;
  int x;
  if (through_union(&w, &w) != 0x3f800000) return 1;
  if (through_may_alias(&x, (any_short*)&x) != 5 || through_bytes(&x, (char*)&x) != 1) return 2;
  if (through_alias() != 3 || &environ != &__environ || sign_of(-argc) != 1) return 3;
  return across_longjmp(1) == 111 ? 0 : 4;
}
