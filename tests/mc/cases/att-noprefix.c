// In AT&T's syntax too, `noprefix` lets registers go without their %.
// SKIP-ENGINE: interpreter it is about inline assembly
int main(void) {
#ifdef __x86_64__
  long value = 20, table[2] = {0, 22};
  __asm__(".att_syntax noprefix\n addq 8(rcx), rax\n subq $42, %0\n.att_syntax prefix" : "+a"(value) : "c"(table) : "memory");
  // In Intel's, a register may stand in parentheses.
  __asm__(".intel_syntax noprefix\n add rax, [((4 + rcx) - 2) + (1 + 2) * 2]\n sub rax, 22\n.att_syntax" : "+a"(value) : "c"(table) : "memory");
  return value;
#endif
}
