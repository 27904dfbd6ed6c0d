# The -M family: which file the rule goes to, and what its target is.
source "$ROOT/tests/support/script.sh"

mkdir out
printf '#include "a.h"\n#include <stddef.h>\nint main(void) { return 0; }\n' >main.c
touch a.h
rule() { tr -d '\\\n' | tr -s ' '; }
test "$(quern cc -MM main.c | rule)" = "main.o: main.c a.h"
quern cc -M main.c | has stddef.h
quern cc -MM main.c -o listed
has '^main.o:' listed
quern cc -MMD -c main.c -o out/first.o
test "$(rule <out/first.d)" = "out/first.o: main.c a.h"
quern cc -MMD -c main.c
has '^main.o:' main.d
quern cc -MMD -MP -MF named -MT 'a$b' -MQ 'c$d' -c main.c
has '^a\$b c\$\$d:' named
has '^a.h:' named
quern cc -Wp,-MMD,passed,-DUNUSED -c main.c
has a.h passed
quern cc -MMD -E main.c -o text.i
has '^main.o:' text.d
echo '#include "generated.h"' >early.c
quern cc -MM -MG early.c | has generated.h
