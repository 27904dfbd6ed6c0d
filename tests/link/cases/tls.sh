# Each model of thread-local storage works in a library, and is rewritten correctly in an executable.
source "$ROOT/tests/link/cases/inputs/common.sh"

echo '__thread int shared = 5; static __thread long own[3] __attribute__((aligned(64))), other = 2;
int step(void) { return shared++ + own[1]++ + other++ + (long)own % 64; }' >library.c
echo 'extern __thread int shared; int step(void); __thread int mine = 1; static __thread int a, b = 3;
int main(void) { step(); a += b++; return !(step() == 10 && shared == 7 && mine == 1 && a == 3); }' >main.c
for options in '' -fno-plt -mtls-dialect=gnu2 -mcmodel=large -ftls-model=initial-exec; do
  gcc -c -O1 -fPIC $options library.c main.c
  cc -shared library.o -o libtls.so
  cc main.o ./libtls.so -o dynamic
  ./dynamic
  cc main.o library.o -o whole
  ./whole
  readelf -rW whole | lacks 'TPOFF|DTPMOD|TLSDESC'
done
object plain.c 'extern int shared; int main(void) { return shared; }'
fails 'thread-local in library.o' cc plain.o library.o
