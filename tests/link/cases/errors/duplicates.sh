# Symbols that are defined twice, and their causes.
source "$ROOT/tests/link/cases/inputs/common.sh"

printf 'int retries;\nint twice(int n) { return 2 * n; }\n' >state.h
object main.c '#include "state.h"
int main(void) { return 0; }' -g
object other.c '#include "state.h"' -g
fails 'duplicate symbol: retries' cc main.o other.o
says 'defined by state.h:1 (main.o)' 'and by state.h:1 (other.o)' 'defined in state.h, which both files include' \
  "declare it 'extern' there" 'duplicate symbol: twice' "declare it 'static inline' there"
gcc -c main.c other.c
fails 'probably defined in a header' cc main.o other.o
says -fcommon
cc main.o other.o -Wl,--allow-multiple-definition

object one.c 'int level = 1;' -g
object two.c 'int level = 2;' -g
fails 'two files define a global of this name' cc main.o one.o two.o
object init.c 'extern int level = 5;' -g -w
fails "the initializer at init.c:1 makes that 'extern' declaration a definition" cc main.o one.o init.o
fails 'the same object is linked twice' cc main.o one.o one.o
object second.c 'int main(void) { return 1; }'
fails 'programs of their own' cc main.o second.o
