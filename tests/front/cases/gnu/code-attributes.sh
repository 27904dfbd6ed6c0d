# Attributes that change a function's code or its symbols.
source "$ROOT/tests/support/script.sh"
[[ $(uname -m) == x86_64 ]] || exit 0

cat >library.c <<'END'
__attribute__((symver("answer@V1"))) int old_answer(void) { return 1; }
__attribute__((symver("answer@@V2"))) int new_answer(void) { return 2; }
__attribute__((naked)) int twice(int x) { __asm__("lea (%rdi,%rdi), %eax\n\tret"); }
__attribute__((noipa)) int aligned(void) { return (long)__builtin_frame_address(0) % 16 == 0; }
__attribute__((force_align_arg_pointer)) int realigns(void) { return aligned(); }
__attribute__((naked)) int misaligns(void) { __asm__("call realigns@PLT\n\tret"); }
END
echo 'V1 { global: answer; twice; misaligns; local: *; }; V2 { global: answer; } V1;' >versions
echo 'int answer(void), twice(int), misaligns(void); int main(void) { return twice(answer()) != 4 || !misaligns(); }' >main.c
for level in -O0 -O2; do
  quern cc $level -fPIC -shared library.c -Wl,--version-script=versions -o library.so
  nm -D library.so | has 'answer@V1'
  quern cc main.c ./library.so
  ./a.out
done

assembly() { echo "$1" | quern cc -S -o - -xc - "${@:2}"; }
assembly '__attribute__((stack_protect)) void f(void) {}' -fstack-protector-explicit | has __stack_chk_fail
quern cc -E -dM -xc - -fstack-protector-explicit </dev/null | has '__SSP_EXPLICIT__ 4'
assembly 'void f(void) { char a[99]; }' -fstack-protector-explicit | lacks __stack_chk_fail
assembly '__attribute__((section("mine"))) void f(void); __attribute__((copy(f))) void g(void) {}' | has 'section.*mine'
count='int f(unsigned x) { return __builtin_popcount(x); }'
assembly "_Pragma(\"GCC target(\\\"popcnt\\\")\") $count" | has 'popcnt'
assembly "__attribute__((target(\"arch=haswell\"))) $count" | has 'popcnt'
assembly "$count" | lacks 'popcnt'

printf '#include <cet.h>\nf: _CET_ENDBR\nret\n' >marked.S
quern cc -c -fcf-protection marked.S
readelf -n marked.o | has 'IBT, SHSTK'
