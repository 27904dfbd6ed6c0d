# A static variable that the optimizer removed is optimized out, and still hides an outer one of its name.
source "$CASES/inputs/gdb.bash"
cat >program.c <<'END'
int calls = 100;
static int only_written;
__attribute__((noinline)) void look(void) { __asm__ volatile(""); }
int main(void) {
  static int calls;
  calls = only_written = 1;
  look();
  return 0;
}
END
quern cc -O2 -g program.c -o program
verify program
debug 'break look' run up 'print calls' 'print only_written'
shows '$1 = <optimized out>' '$2 = <optimized out>'
