// The warnings that are on by default, each with a twin that must stay silent.
__attribute__((deprecated("use fresh"))) int stale(void);
__attribute__((warn_unused_result)) int fresh(void);
__attribute__((deprecated)) int also_stale(void) { return stale(); }

static int hidden;
inline int shares(void) {
  static const int fixed = 1;
  static int calls;  // warning: the static 'calls' is defined in the inline function
  return hidden + calls + fixed;  // warning: the static 'hidden' is used in the inline function
}
static inline int own(void) { return hidden; }
inline int made_external(void) { return hidden; }
extern int made_external(void);

int use(long* wide, void* any) {
  int* narrow = wide;  // warning: incompatible
  narrow = any;
  fresh();    // warning: should not be ignored
  puts("x");  // warning: implicit declaration  // note: add '#include <stdio.h>'
  return stale() + fresh() + *narrow;  // warning: deprecated: use fresh
}
