# A crash says where it happened and how to report it, and leaves no output.
source "$ROOT/tests/support/script.sh"

# The parser is held up in the middle of the file, when its window of tokens reaches a header that is a pipe.
mkfifo pipe.h
{
  seq -f 'int v%g;' 2000
  echo '#include "pipe.h"'
} >main.c
ulimit -c 0
quern cc -c main.c 2>report &
exec 3>pipe.h
kill -SEGV $!
if wait $!; then exit 1; fi
has 'internal error: Segmentation fault' report
has 'please report it' report
has 'while parsing at main.c:[0-9]+:[0-9]+' report
has 'while compiling main.c' report
test ! -e main.o
has 'called from( [0-9a-f]+){3}' report
