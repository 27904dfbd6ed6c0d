// The code must not depend on the order in which the compiler that built Quern evaluates arguments.
// MODE: ir
// LEVELS: -O0
// CONTAINS: sext i128 %2
// CONTAINS: sext i128 %3
int overflows(int a, long b) { return __builtin_add_overflow_p(a, b, (short)0); }
