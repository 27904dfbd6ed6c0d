// Constraints, modifiers, flag outputs, register variables, the x87 stack and asm goto.
// TARGET: x86_64-linux-gnu
// SKIP-ENGINE: interpreter it is about inline assembly
#include "check.h"

int counter = 5;
static long through_syscall(long number) {
  long result;
  register long fourth asm("r10") = 0;
  asm volatile("syscall" : "=a"(result) : "0"(number), "r"(fourth) : "rcx", "r11", "memory");
  return result;
}

static int goes_to(int value) {
  int doubled;
  asm goto("lea (%1,%1), %0; cmp $1, %1; je %l[one]; ja %l3" : "=&r"(doubled) : "r"(value) : "cc" : one, many);
  return doubled;
one:
  return 100 + doubled;
many:
  return 200 + doubled;
}

// rbx usually points at over-aligned variables.
static int with_aligned_variable(int value) {
  _Alignas(64) volatile int cell = value;
  int sum;
  asm volatile("lea 1(%1), %0" : "=b"(sum) : "b"(5L) : "r12", "memory");
  return sum + cell + (int)((unsigned long)&cell % 64);
}

int main(void) {
  int a = 3, b = 4, cells[2] = {1, 2}, *cell = cells + 1;
  asm("add{l %1, %0| %0, %1}" : "+r"(a) : "g"(b));
  asm("add%z0 %[step], %[target]" : [target] "+m"(*cell) : [step] "ir"(10));
  asm("incl %0" : "+m"(counter));
  CHECK(a == 7 && cells[1] == 12 && counter == 6);

  unsigned short pair = 0x1234;
  asm("xchg %b0, %h0" : "+Q"(pair));
  asm("lea %c1(%q2), %k0" : "=r"(a) : "i"(-8), "r"(50L));
  CHECK(pair == 0x3412 && a == 42);

  unsigned char carry;
  unsigned sum = -1;
  asm("add $2, %0" : "+r"(sum), "=@ccc"(carry));
  CHECK(sum == 1 && carry == 1);

  unsigned highest, vendor, unused;
  asm("cpuid" : "=a"(highest), "=b"(vendor), "=c"(unused), "=d"(unused) : "a"(0));
  asm volatile("xor %%r12d, %%r12d; jmp 1f; ud2; 1: jmp skip%=; ud2; skip%=:" ::: "r12", "cc");
  CHECK(highest > 0 && vendor != 0 && through_syscall(39) > 0);

  double root = 16;
  long double scaled;
  asm("sqrtsd %0, %0" : "+x"(root));
  asm("fscale" : "=t"(scaled) : "0"(3.0L), "u"(2.0L));
  CHECK(root == 4 && scaled == 12);
  CHECK(with_aligned_variable(30) == 36);
  CHECK(goes_to(0) == 0 && goes_to(1) == 102 && goes_to(4) == 208);
}
