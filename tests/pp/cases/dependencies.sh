# The rules of the -M family, and names that make would misread.
source "$CASES/inputs/compare.sh"
touch 'with space.h' 'cost$.h' 'hash#.h' a-header-with-a-rather-long-name-that-forces-the-line-to-wrap.h
printf '#include "%s"\n' *.h >t.c
echo '#include <errno.h>' >>t.c
same_text -MM t.c
same_text -MM -MP -MT 'a$b' t.c
same_text -MM -MQ 'a$b c' t.c
quern cc -M t.c | has /usr/include/errno.h
echo '#include "generated.h"' >>t.c
same_text -MM -MG t.c

touch 'colon:semicolon;x.h'
echo '#include "colon:semicolon;x.h"' >u.c
quern cc -MM u.c | grep -Fx 'u.o: u.c colon\:semicolon\\\;x.h'
