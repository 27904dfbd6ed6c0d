// Assembly may name symbols, define them and keep data, in functions that get hot.
// SKIP-ENGINE: interpreter it is about inline assembly
#include <assert.h>

#ifdef __x86_64__
asm(".text\n.globl doubled\ndoubled: lea (%rdi,%rdi), %eax\nret");
int doubled(int);
int named_only_in_text = 5;

static int by_name(void) {
  int value;
  asm("movl named_only_in_text(%%rip), %0" : "=r"(value));
  return value;
}

__attribute__((noinline)) static int next_number(void) {
  int value;
  asm volatile(".pushsection .data\n1: .long 0\n.popsection\nincl 1b(%%rip)\nmovl 1b(%%rip), %0" : "=r"(value));
  return value;
}

int main(void) {
  for (int i = 1; i < 30000; ++i) {
    int copy = i;
    asm("" : "+r"(copy));
    assert(doubled(copy) == 2 * i && by_name() == 5 && next_number() == i);
  }
}
#else
int main(void) {}
#endif
