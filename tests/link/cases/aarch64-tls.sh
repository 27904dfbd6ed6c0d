# Each model of thread-local storage works in an AArch64 library, and is rewritten correctly in an executable.
source "$ROOT/tests/link/cases/inputs/aarch64.sh"

echo '__thread int shared = 5; static __thread long own[3] __attribute__((aligned(64))), other = 2;
__thread char large[70000]; int step(void) { return shared++ + own[1]++ + other++ + (long)own % 64 + large[69999]; }' >library.c
echo 'extern __thread int shared; int step(void); __thread int mine = 1; static __thread int a, b = 3;
int main(void) { step(); a += b++; return !(step() == 10 && shared == 7 && mine == 1 && a == 3); }' >main.c
for options in -O0 -O1 -mtls-dialect=trad -ftls-model=initial-exec; do
  gcc -c -O1 -fPIC $options library.c main.c
  cc -shared library.o -o libtls.so
  cc main.o ./libtls.so -o dynamic
  run ./dynamic
  for kind in -static -pie; do
    cc $kind main.o library.o -o whole
    run ./whole
  done
  readelf -rW whole | lacks 'TPREL|DTPMOD|TLSDESC'
done
