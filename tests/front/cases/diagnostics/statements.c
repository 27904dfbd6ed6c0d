void* outside = &&label;      // error: outside any function
int value(void) { return; }   // warning: 'return' with no value
void none(void) { return 1; } // warning: returns void
void misplaced(double real, int n) {
  break;                      // error: not inside a loop or switch
  switch (n) { continue; }    // error: not inside a loop
  case 1:;                    // error: 'case' is not inside a switch
  default:;                   // error: 'default' is not inside a switch
  switch (real) {}            // error: needs an integer
  for (static int i;;) {}     // error: only automatic variables
  goto *real;                 // error: needs a pointer
  asm("" : "r"(n));           // error: must start with '=' or '+'
  asm("" : : "=r"(n));        // error: cannot have '=' or '+'
}
void cases(int n) {
  switch (n) {
  case n:;        // error: constant
  case 1.5:;      // error: must be an integer
  case 2:;
  case 1 + 1:;    // error: duplicate case value 2
  case 5 ... 9:;
  case 7:;        // error: duplicate case value
  case 4 ... 3:;  // warning: range of cases is empty
  default:;
  default:;       // error: more than one 'default'
  }
}
void labels(int n) {
  goto nowhere;   // error: used but not defined
twice:;
twice:;           // error: duplicate label
  goto past;      // error: cannot be entered
  int array[n];   // note: passes the declaration of 'array'
past:;
}
void into_expression(void) {
  goto inside;     // error: cannot be entered
  ({ inside:; });  // note: it enters this
}
