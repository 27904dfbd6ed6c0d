# Archives give the members that GNU ld would take, and work in any order.
source "$ROOT/tests/link/cases/inputs/common.sh"

object main.c 'int a(void); int main(void) { return a(); }'
object a.c 'int b(void); int a(void) { return b(); }'
object b1.c 'int b(void) { return 1; }'
object b2.c 'int b(void) { return 2; }'
object unused.c 'int unused(void) { return 0; }'
ar rc liba.a a.o unused.o
ar rc libb1.a b1.o
ar rc libb2.a b2.o
ar rc libaround.a b1.o a.o b2.o
ar rcS libplain.a a.o b2.o
mkdir thin
ar rcT thin/libthin.a a.o b1.o
result() { cc "$@" -L. -o program && { ./program || echo $?; }; }

test "$(result main.o -lb1 -la -lb2)" = 2
test "$(result main.o -laround)" = 2
test "$(result -lb1 -lb2 -la main.o)" = 1
test "$(result main.o -Wl,--start-group -lb1 -la -Wl,--end-group -lb2)" = 1
test "$(result main.o -lplain)" = 2
test "$(result main.o thin/libthin.a)" = 1
test "$(result main.o -Wl,--start-lib unused.o b2.o a.o -Wl,--end-lib)" = 2
nm program | lacks unused
result main.o -Wl,--whole-archive -la -Wl,--no-whole-archive -lb1
nm program | has unused
result main.o -u unused -la -lb1
nm program | has unused

echo '/* a script */ GROUP ( liba.a AS_NEEDED ( -lb2 ) )' >libscript.so
test "$(result main.o -lscript)" = 2
