# Every kind of executable runs, with constructors, copied data, function addresses and an IFUNC.
source "$ROOT/tests/link/cases/inputs/common.sh"

cat >main.c <<'END'
#include <stdio.h>
#include <stdlib.h>
extern char **environ, **__environ;
static int order;
__attribute__((constructor(200))) static void second(void) { order = order * 10 + 2; }
__attribute__((constructor)) static void third(void) { order = order * 10 + 3; }
__attribute__((constructor(101))) static void first(void) { order = order * 10 + 1; }
static int seven(void) { return 7; }
static void *choose(void) { return seven; }
int chosen(void) __attribute__((ifunc("choose")));
int (*chosen_pointer)(void) = chosen, (*puts_pointer)(const char *) = puts;
extern int absent __attribute__((weak));
int main(void) {
  setenv("QUERN", "1", 1);
  fprintf(stdout, "%d %d %d %d %d %d\n", order, chosen(), chosen_pointer == chosen, puts_pointer == puts,
          environ == __environ, !&absent);
}
END
gcc -c -fPIE main.c -o pie.o
gcc -c -fno-pie main.c -o fixed.o
gcc -c -fPIC -fno-plt -mcmodel=large main.c -o large.o
for words in pie.o '-no-pie fixed.o' '-static fixed.o' '-static-pie pie.o' large.o 'pie.o -Wl,-z,now,-z,ibtplt,-s' \
  'pie.o -Wl,-z,pack-relative-relocs,--hash-style=sysv' 'pie.o -Wl,-z,noseparate-code,-z,max-page-size=65536' \
  '-no-pie fixed.o -Wl,-Ttext=0x800000,--emit-relocs'; do
  cc $words -o program
  test "$(./program)" = '123 7 1 1 1 1'
  readelf -aW program 2>complaints >/dev/null
  test ! -s complaints
done

cc pie.o -o program
nm program | has ' U fprintf@GLIBC_2.2.5$'
readelf -lW program | has GNU_RELRO
readelf -lW program | has 'GNU_STACK .* RW '
strip program
./program
