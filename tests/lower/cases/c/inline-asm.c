// Operands in registers, named registers, memory and immediates.
// TARGET: x86_64-linux-gnu
// SKIP-ENGINE: interpreter it is about inline assembly
#include "../check.h"

struct Halves { int low, high; };
struct Bits { unsigned a : 4, b : 4; };

int main(void) {
  int value = 1, memory = 2;
  __asm__("addl %2, %0; addl %3, %0; movl %0, %1" : "+r"(value), "=m"(memory) : "i"(3 * 4), "rm"(memory));
  CHECK(value == 15 && memory == 15);
  register long fixed __asm__("r10") = 9;
  long copy;
  __asm__("movq %%r10, %0" : "=r"(copy) : "r"(fixed));
  struct Halves halves = {1, 2};
  __asm__("rolq $32, %0" : "+r"(halves));
  struct Bits bits = {1, 2};
  __asm__("movb $7, %b0" : "=q"(bits.b));
  CHECK(copy == 9 && halves.low == 2 && bits.a == 1 && bits.b == 7);
}
