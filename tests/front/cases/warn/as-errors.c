// A warning that is made an error does not hide the later ones, and pragmas apply within a function.
// OPTIONS: -Wall -Werror=unused-label
void first(void) { idle:; }  // error: unused label
void second(void) {
#pragma GCC diagnostic push
#pragma GCC diagnostic ignored "-Wunused-variable"
  int excused;
#pragma GCC diagnostic pop
  int spare;  // warning: unused variable
}
static void third(void) {}  // warning: never used
