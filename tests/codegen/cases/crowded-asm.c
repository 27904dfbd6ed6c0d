// Inline assembly with more operands than there are registers, and a variable that names the stack pointer.
// TARGET: x86_64-linux-gnu
// SKIP-ENGINE: run only optimized code sees that the pointer is the same
#define SIX(a, n) "m"(a[n]), "m"(a[n + 1]), "m"(a[n + 2]), "m"(a[n + 3]), "m"(a[n + 4]), "m"(a[n + 5])
#define ADD_ENDS(a) asm("mov %1, %%eax; add %18, %%eax; mov %%eax, %0" : "=m"(a[19]) : SIX(a, 1), SIX(a, 7), SIX(a, 13) : "rax")

int global[20] = {[1] = 1, [18] = 2};

__attribute__((noipa)) static void through_pointer(int* words) {
#ifdef __OPTIMIZE__
  ADD_ENDS(words);
#else
  words[19] = words[1] + words[18];
#endif
}

__attribute__((noipa)) static long with_all_clobbered(long a, long b) {
  long sum;
  asm("mov %1, %%rax; add %2, %%rax; add %3, %%rax; mov %%rax, %0"
      : "=g"(sum)
      : "g"(a), "rm"(b + 1), "g"(4L)
      : "rax", "rbx", "rcx", "rdx", "rsi", "rdi", "r8", "r9", "r10", "r11", "r12", "r13", "r14", "r15");
  return sum;
}

__attribute__((noipa)) static int next_word(const int* words) {
  int word;
  asm("mov 4+%1, %0" : "=r"(word) : "o"(*(const int(*)[2])words));
  return word;
}

int main(void) {
  int local[20] = {[1] = 3, [18] = 4}, other[20] = {[1] = 5, [18] = 6};
  ADD_ENDS(global);
  ADD_ENDS(local);
  through_pointer(other);
  if (global[19] != 3 || local[19] != 7 || other[19] != 11) return 1;
  if (with_all_clobbered(1, 2) != 8) return 2;
  if (next_word(local) != 3) return 5;
  __int128 wide = 5;
  long double real = 6;
  asm("" : "+r,m"(wide), "+g"(real) : "g"(wide + 1));
  asm("" ::"g"(1.0L), "g"((__int128)1 << 70), "g"((_Complex double)1.0));
  if (wide != 5 || real != 6) return 4;
  register char* stack asm("rsp");
  return (unsigned long)((char*)local - stack) < 4096 ? 0 : 3;
}
