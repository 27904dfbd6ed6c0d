// Only a call that the optimizer leaves is reported, at its own line.
// LEVELS: -O1 -O2
void too_large(void) __attribute__((error("the size is too large")));
void slow(void) __attribute__((warning("this is slow")));
void (*address)(void) = too_large;

static inline void check(int size) {
  if (size > 8) too_large();
}
static inline void check_again(int size) {
  if (size > 8) too_large();  // error: 'bad' calls 'too_large', which is declared with attribute error: the size is too large
}
void good(void) { check(4); }
void bad(int flag) {
  check(8);
  check_again(9);
  if (0) slow();
  if (flag) slow();  // warning: this is slow
}
