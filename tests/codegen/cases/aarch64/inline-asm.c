// AArch64's constraints and operand modifiers.
// TARGET: aarch64-linux-gnu
#include "../check.h"

typedef int Four __attribute__((vector_size(16)));

int counter = 5;

static long through_syscall(long number) {
  register long x8 asm("x8") = number;
  register long x0 asm("x0");
  asm volatile("svc #0" : "=r"(x0) : "r"(x8) : "memory");
  return x0;
}

static int goes_to(int value) {
  asm goto("cbz %w0, %l[zero]; tbnz %w0, #0, %l2" : : "r"(value) : : zero, odd);
  return 2;
zero:
  return 0;
odd:
  return 1;
}

__attribute__((noinline)) static double spoils_saved_registers(double value) {
  asm volatile("movi v8.16b, #0; mov x19, xzr; mov x30, xzr; mov x17, xzr" ::: "v8", "x19", "lr", "x17");
  return value;
}

int main(void) {
  int a = 3, cells[2] = {1, 2}, old, failed;
  long wide;
  asm("add %w0, %w0, %1" : "+r"(a) : "I"(4096));
  asm("and %0, %x1, %2" : "=r"(wide) : "r"(-1L), "L"(0xff00ff00ff00ff00));
  CHECK(a == 4099 && wide == (long)0xff00ff00ff00ff00);
  asm("add %w0, %w0, %w1" : "+r"(a) : "rI"(4097));
  asm("sub %w0, %w0, %n1" : "+r"(a) : "J"(-6));
  CHECK(a == 8190);

  asm("str %w1, %0" : "=m"(counter) : "rZ"(0));
  asm volatile("1: ldxr %w0, %2; stxr %w1, %w3, %2; cbnz %w1, 1b" : "=&r"(old), "=&r"(failed), "+Q"(cells[1]) : "r"(7));
  CHECK(counter == 0 && old == 2 && cells[1] == 7);
  int* address;
  asm("adrp %0, %1; add %0, %0, %L1" : "=r"(address) : "S"(&counter));
  asm("ldr %w0, %a1" : "=r"(a) : "p"(cells) : "memory");
  CHECK(address == &counter && a == 1);

  unsigned sum = -1;
  int carry, zero;
  asm("adds %w0, %w0, #2" : "+r"(sum), "=@cccs"(carry), "=@cceq"(zero));
  CHECK(sum == 1 && carry == 1 && zero == 0);

  double root = 16;
  float half;
  Four four = {1, 2, 3, 4};
  asm("fsqrt %d0, %d0" : "+w"(root));
  asm("fcvt %s0, %d1" : "=w"(half) : "w"(0.5));
  asm("add %0.4s, %0.4s, %1.4s; ld1 {v7.4s}, %2; add %0.4s, %0.4s, v7.4s" : "+w"(four) : "x"(four), "Q"((Four){0, 0, 0, 1}) : "v7");
  CHECK(root == 4 && half == 0.5f && four[0] == 2 && four[3] == 9);

  const double kept = root * through_syscall(172);
  CHECK(spoils_saved_registers(kept) == kept && kept > 0);
  CHECK(goes_to(0) == 0 && goes_to(3) == 1 && goes_to(4) == 2);
}
