# gdb finds the lines, frames and variables of a program under -g.
source "$ROOT/tests/support/script.sh"

cat >debugged.c <<'END'
__thread int per_thread = 8;
static int twice(int value) {
  int result = value * 2;
  return result;
}
int main(void) { return ++per_thread, twice(21) - 42; }
END
gdb -batch -nx -ex 'set breakpoint pending on' -ex 'break debugged.c:4' -ex run -ex backtrace -ex 'print result' \
  -ex 'print per_thread' -ex continue --args quern run -g debugged.c >log 2>&1
has '^#0 +twice \(value=21\) at debugged.c:4' log
has '^#1 .* main \(\) at debugged.c:6' log
has '^\$1 = 42' log
has '^\$2 = 9' log
has 'exited normally' log
