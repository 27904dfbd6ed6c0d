// TARGET: x86_64-linux-gnu
void number(int x) { asm("inc %1" : "+r"(x)); }                   // error: operand number 1 is out of range
void percent(void) { asm("inc %eax" ::); }                        // error: must be followed by an operand
void clobber(void) { asm("" ::: "r99"); }                         // error: unknown register name 'r99'
void conflict(int x) { asm("" ::"a"(x) : "rax"); }                // error: conflict with the clobbers
void immediate(int x) { asm("" ::"i"(x)); }                       // error: impossible constraint
void frame_pointer(int n) { char a[n]; asm("" ::"r"(a) : "rbp"); }  // error: the stack frame uses it
void too_wide(__float128 x) { asm("" ::"t"(x)); }  // error: impossible constraint
typedef int Four __attribute__((vector_size(16)));
void tied_too_wide(int x, Four y) { asm("" : "=r"(x) : "0"(y)); }  // error: does not fit the register
void tied_integer(double x, long y) { asm("" : "=t"(x) : "0"(y)); }  // error: does not fit the register
