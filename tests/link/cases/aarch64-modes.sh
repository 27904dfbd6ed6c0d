# Every kind of AArch64 executable runs, with copied data, function addresses, an IFUNC and weak symbols.
source "$ROOT/tests/link/cases/inputs/aarch64.sh"

cat >main.c <<'END'
#include <stdio.h>
#include <stdlib.h>
extern char **environ, **__environ;
int order;
__attribute__((constructor)) static void first(void) { order = 1; }
static int seven(void) { return 7; }
static void *choose(void) { return seven; }
int chosen(void) __attribute__((ifunc("choose")));
int (*chosen_pointer)(void) = chosen, (*puts_pointer)(const char *) = puts;
extern void absent(void) __attribute__((weak));
int main(void) {
  setenv("QUERN", "1", 1);
  if (absent) absent();
  fprintf(stdout, "%d %d %d %d %d\n", order, chosen(), chosen_pointer == chosen, puts_pointer == puts, environ == __environ);
}
END
gcc -c -fPIC main.c -o pic.o
gcc -c -fpic main.c -o small-pic.o
gcc -c -fno-pie main.c -o fixed.o
gcc -c -fno-pie -mcmodel=large main.c -o large.o
gcc -c -mcmodel=tiny main.c -o tiny.o
for words in pic.o small-pic.o tiny.o '-no-pie fixed.o' '-no-pie large.o' '-static fixed.o' '-static-pie pic.o' \
  'pic.o -Wl,-z,now,--no-relax,-z,pack-relative-relocs' '-no-pie fixed.o -Wl,-z,separate-code'; do
  cc $words -o program
  test "$(run ./program)" = '1 7 1 1 1'
  readelf -aW program 2>complaints >/dev/null
  test ! -s complaints
done

# A load of an address from the GOT becomes an addition.
cc pic.o -o program
quern dump --disassemble=first program | has 'adrp.*<order>'
quern dump -d program | has 'bl .*<fprintf@plt>'
readelf -lW program | has 'LOAD.* 0x10000$'
diff <(quern nm pic.o) <(aarch64-linux-gnu-nm pic.o)
quern nm --special-syms pic.o | has ' t \$x$'

echo '.globl main; main: adrp x0, :got:zero; ldr x0, [x0, :got_lo12:zero]; ldr w0, [x0]; ret; .data; .word 1; zero: .word 0' >local.s
cc local.s -Wl,--no-relax -o program
run ./program

# With branch target identification, the PLT's entries are landing pads.
gcc -mbranch-protection=standard -fPIC -c main.c -o guarded.o
cc -shared -nostdlib guarded.o -o guarded.so
readelf -n guarded.so | has 'BTI, PAC'
quern dump -d guarded.so | grep -A1 '^setenv@plt' | has 'bti +c'

# The first object names the target.
quern ld -r pic.o -o again.o
cc again.o -o program
run ./program
echo 'int other;' | quern cc --target=x86_64-linux-gnu -c -xc - -o other.o
fails 'it is not elf64-littleaarch64' quern ld pic.o other.o
fails 'not compiled as position-independent' cc -shared fixed.o

echo 'ldr x0, [x0, :lo12:odd]; .data; .balign 8; .byte 0; odd:' | gcc -c -xassembler - -o odd.o
fails 'must be a multiple of 8' quern ld odd.o
