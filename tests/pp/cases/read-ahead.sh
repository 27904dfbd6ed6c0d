# A large C file is preprocessed on a second thread. Objects and messages are those of one thread.
source "$ROOT/tests/support/script.sh"

cat >header.h <<'END'
#define TWICE(x) ((x) + (x))
#define UNSET_TEST (NEVER_DEFINED + 1)
static int NAME(int unused) { return __LINE__; }
#undef NAME
END
for i in $(seq 4000); do
  echo "int f$i(int a) { int b[] = {TWICE(a), __LINE__}; return __builtin_abs(b[0]) + b[1] + sizeof \"text $i\"; }"
  case $((i % 500)) in
  0) printf '#if UNSET_TEST\n#warning at %d\n#endif\n#pragma GCC diagnostic ignored "-Wunused-parameter"\n' "$i" ;;
  250) printf '#pragma GCC diagnostic warning "-Wunused-parameter"\n#pragma pack(2)\n' ;;
  100 | 300) printf '#define NAME in_header_%d\n#include "header.h"\n' "$i" ;;
  esac
done >body.c
{ printf '#define NAME first\n#include "header.h"\n'; cat body.c; } >large.c
test "$(wc -c <large.c)" -gt 262144

for threads in 1 4; do
  quern-cc --threads=$threads -c -g -Wall -Wextra -Wundef -MD -MF $threads.d -MT large.o large.c -o $threads.o 2>$threads.messages
done
for kind in o d messages; do cmp 1.$kind 4.$kind; done
test "$(grep -c 'warning: #warning' 4.messages)" = 8
test "$(grep -c "in expansion of macro 'UNSET_TEST'" 4.messages)" = 8
test "$(grep -c 'Wunused-parameter' 4.messages)" = 10

# Either side may end the unit, while the other is in the middle of it.
{ cat large.c; echo '#include "missing.h"'; cat body.c; } >lacks-header.c
sed '20i int wrong = ;' large.c >mistaken.c
for source in lacks-header.c mistaken.c; do
  for threads in 1 4; do
    fails 'compilation terminated' quern-cc --threads=$threads -c -fmax-errors=1 $source
    mv .stderr $threads.messages
  done
  cmp 1.messages 4.messages
done
