// Attributes count even if they come after the definition.
#include "../check.h"

static int started;
static void start(void) { started += 1; }
static inline void start_inline(void) { started += 10; }
static void stop(void) { __builtin_puts("stopped"); }
char before = 1, object = 2;

static void start(void) __attribute__((constructor));
static void start(void) __attribute__((constructor, used));
static inline void start_inline(void) __attribute__((constructor));
static void stop(void) __attribute__((destructor));
extern char object __attribute__((aligned(256)));

int main(void) {
  void* volatile address = &object;
  CHECK(started == 11 && (unsigned long)address % 256 == 0);
}
// OUTPUT: stopped
