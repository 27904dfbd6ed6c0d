# valgrind, addr2line and perf show names, lines and inlined frames.
source "$CASES/inputs/gdb.bash"
cat >program.c <<'END'
#include <stdlib.h>
#include <time.h>
static int peek(volatile int* cells, int index) {
  return cells[index];  // read
}
__attribute__((noinline)) int spin(void) {
  volatile unsigned turns = 0;
  while (++turns % 1000000 || clock() < CLOCKS_PER_SEC / 20) {}  // spin
  return 0;
}
int main(int count, char** words) {
  if (count > 1) return spin();
  int* cells = calloc(4, sizeof(int));
  int past = peek(cells, count + 3);  // call
  free(cells);
  return past & 0;
}
END
source=program.c
quern cc -O2 -g program.c -o program
valgrind -q ./program 2>log
cat log
shows "peek (program.c:$(line_of read))" "main (program.c:$(line_of call))"
addr2line -f -e program "$(quern nm program | sed -n 's/ T spin$//p')" >log
shows spin program.c:6
# The kernel may refuse to profile at all.
perf record -q -e cpu-clock:u -F 200 -o perf.data true || exit 0
perf record -q -N -e cpu-clock:u -F 200 -o perf.data ./program spin
perf report -i perf.data --stdio --sort symbol,srcline >log
shows spin "program.c:$(line_of spin)"
