// MODE: ir
// OPTIONS: -O2
unsigned factorial(unsigned n) { return n ? n * factorial(n - 1) : 1; }
// CONTAINS: mul
// LACKS: call
