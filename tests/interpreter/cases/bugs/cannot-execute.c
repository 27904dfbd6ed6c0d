// COMMAND: ../inputs/each-bug cannot-execute.c 2
#include "../inputs/bug.h"

int main(int argc, char **argv) {
  int tied = 0, copy;
  __asm__ volatile("" : "+r"(tied) : : "memory");
  __asm__("nop" : "=r"(copy) : "0"(tied));
  if (BUG(1)) __asm__ volatile("cpuid" : : : "memory");
  if (BUG(2)) __builtin_unreachable();
  return copy;
}
