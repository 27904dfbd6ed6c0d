# Ordinary programs build and run with little stack, address space and file descriptors.
source "$ROOT/tests/support/script.sh"
# A sanitizer cannot start with so little address space.
if is_sanitized; then exit 0; fi

cat >list.c <<'END'
#include <stdlib.h>
char table[3000000];
int main(int count, char** words) {
  for (int i = 0; i < 5000; ++i) *(char*)malloc(i + 1) = table[i * 600] = 1;
  char* block = malloc(10 << 20);
  block[count > 1 ? 10 << 20 : 0] = 1;
  return table[600] != 1;
}
END
for n in {1..100}; do echo "int f$n(void) { return $n; }" >"part$n.c"; done
ulimit -s 128 -v 4000000 -n 64
quern cc -O2 --threads=64 list.c part*.c -o list
./list
quern run list.c
quern run --interpret list.c
if quern run --interpret list.c -- beyond 2>report; then exit 1; fi
has 'out-of-bounds write' report
