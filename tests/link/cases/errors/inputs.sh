# Inputs that cannot be linked are refused by name.
source "$ROOT/tests/link/cases/inputs/common.sh"

object main.c 'int main(void) { return 0; }'
gcc -c -flto main.c -o lto.o
fails 'link-time optimization is not supported' cc lto.o
gcc -c -flto -ffat-lto-objects main.c -o fat.o
cc fat.o

echo 'SECTIONS { .text : { *(.text) } }' >layout.ld
fails 'layout.ld:1: linker scripts with SECTIONS are not supported' cc main.o -T layout.ld
fails 'main.c:1: not an object or a library' quern ld main.c
echo 'INPUT(loop.ld)' >loop.ld
fails 'include each other' quern ld loop.ld
as --32 -o narrow.o </dev/null
fails 'narrow.o: incompatible file' quern ld narrow.o
cc main.o -o program
fails 'this is an executable' quern ld program

ar rc lib.a main.o
for size in 10 70 300; do
  head -c $size main.o >cut.o
  fails 'cut.o: truncated' quern ld cut.o
  head -c $size lib.a >cut.a
  fails 'cut.a: truncated' quern ld -u main cut.a
done
