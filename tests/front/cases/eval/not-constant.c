int variable, function(void);
extern int maybe __attribute__((weak));
_Thread_local int own;

int reads = variable;         // error: constant  // note: the value of 'variable'
int calls = function();       // error: constant
int divides = 1 / (1 - 1.0 > 1);  // error: constant
int narrows = (int)(long)&variable;  // error: constant
long multiplies = (long)&variable * 2;  // error: constant
int is_there = &maybe != 0;   // error: constant
int* threads = &own;          // error: constant
int comma = (1, 2);           // error: constant

void locals(int n) {
  static int* automatic = &n;  // error: constant
  const int two = 2;
  _Static_assert(two == 2, "");  // error: constant
}
