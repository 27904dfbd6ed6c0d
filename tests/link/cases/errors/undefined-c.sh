# Undefined symbols in C, and their causes.
source "$ROOT/tests/link/cases/inputs/common.sh"

object main.c 'extern int valves;
int main(void) { return valves; }' -g
object tank.c '
static int valves = 2; int peek(void) { return valves; }' -g
fails 'undefined symbol: valves' cc main.o tank.o
says "used by main.c:2 (main.o), in function 'main'" "tank.c:2 (tank.o) defines it as 'static'" "remove 'static'"
for options in -gdwarf-2 -gdwarf-4 '-g -gz' '-g -gdwarf64'; do
  gcc -c $options main.c tank.c
  fails 'tank.c:2 (tank.o)' cc main.o tank.o
  says 'main.c:2 (main.o)'
done

object typo.c 'int vavles;'
fails "typo.o defines 'vavles', which is spelled almost the same" cc main.o typo.o
fails 'none of the inputs defines it' cc main.o
object hidden.c '__attribute__((visibility("hidden"))) int valves;'
cc -shared hidden.o -o libhidden.so
fails 'libhidden.so has it, but does not export it' cc main.o libhidden.so

fails "a program starts in its function 'main'" cc typo.o
object upper.c 'int Main(void) { return 0; }'
fails "upper.o defines 'Main'" cc upper.o

object libraries.c 'double cos(double); char *zlibVersion(void); int main(int n, char **v) { return cos(n) + *zlibVersion(); }'
fails 'fix: add -lm' cc libraries.o
says 'fix: add -lz'
