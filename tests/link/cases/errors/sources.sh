# When one command compiles and links, errors have lines without -g, and sources that disagree on a type are warned of.
source "$ROOT/tests/link/cases/inputs/common.sh"

printf 'extern int valves;\nint main(void) {\n  return valves;\n}\n' >main.c
printf '\nstatic int valves = 2;\nint peek(void) { return valves; }\n' >tank.c
fails "tank.c:2 defines it as 'static'" quern cc main.c tank.c
says "used by main.c, in function 'main' (main.c:2)"

echo 'int retries = 1;' >state.h
echo '#include "state.h"' | tee one.c >two.c
fails 'defined in state.h, which both files include' quern cc one.c two.c -shared

echo 'extern float level; int fill(long); extern char name[]; int old(); struct S; extern struct S *s;
int main(void) { return level + fill(1) + name[0] + old(1) + !s; }' >user.c
echo 'int level; int fill(int n) { return n; } char name[4]; int old(int n) { return n; } struct S { int n; } *s;' >owner.c
quern cc user.c owner.c 2>.stderr
says "'level' has type 'float' at user.c:1, but type 'int' at owner.c:1" "'fill' has type"
lacks "'(name|old|s)'" .stderr
fails "'level' has type" quern cc -Werror user.c owner.c -o strict
test ! -e strict
