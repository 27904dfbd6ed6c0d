// TARGET: aarch64-linux-gnu
void other_machine(void) { asm("" ::: "rax"); }                // error: unknown register name 'rax'
void too_large(void) { asm("add x0, x0, %0" : : "I"(4097)); }  // error: impossible constraint 'I'
void wrong_kind(int x) { asm("fmov %d0, #1.0" : "+r"(x)); }    // error: does not fit this kind of register
void work_register(void) {
  register long x asm("x17") = 0;
  asm("" : : "r"(x));  // error: 'x17' cannot hold an operand
}
