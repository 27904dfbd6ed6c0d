# What a library exports, under which versions, and what an executable may take over.
source "$ROOT/tests/link/cases/inputs/common.sh"

object library.c 'int old(void) { return 1; } int new(void) { return 2; } int secret(void) { return 3; }
__asm__(".symver old, pick@V1"); __asm__(".symver new, pick@@V2");
int hook(void) { return 0; } int call_hook(void) { return hook(); } int callback(void); int call_back(void) { return callback(); }' -fPIC
echo 'V1 { global: hook; call_*; pick; local: *; }; V2 { pick; } V1;' >versions
object main.c 'int pick(void), first(void), call_hook(void), call_back(void); __asm__(".symver first, pick@V1");
int hook(void) { return 4; } int callback(void) { return 5; } int private(void) { return 0; }
int printf(const char*, ...); int main(void) { printf("%d%d%d%d", first(), pick(), call_hook(), call_back()); }'
link_library() { cc -shared library.o -Wl,--version-script=versions,-soname,libv.so.1 "$@" -o libv.so.1; }
link_library
nm -D --defined-only libv.so.1 | cut -c20- | tr '\n' ' ' | has '^call_back@@V1 call_hook@@V1 hook@@V1 pick@(V1 pick@@V2|@V2 pick@V1) $'
cc main.o libv.so.1 -lm -Wl,-rpath,'$ORIGIN' -o program
test "$(./program)" = 1245
nm -D program | lacks private
readelf -d program | has 'RUNPATH.*\[\$ORIGIN\]'
readelf -d program | lacks libm
cc main.o libv.so.1 -Wl,--no-as-needed,-E -lm -o exporting
nm -D exporting | has private
readelf -d exporting | has libm

link_library -Wl,-Bsymbolic
test "$(./program)" = 1205
fails 'undefined symbol: callback' link_library -Wl,--no-undefined
fails 'undefined version V1' cc -shared library.o
link_library
object lone.c 'int pick(void); int main(void) { return pick(); }'
fails 'undefined symbol: callback' cc lone.o libv.so.1
says 'used by libv.so.1'
cc lone.o libv.so.1 -Wl,--allow-shlib-undefined
