# The order of the search path, #include_next, guards, #pragma once and files named by options.
source "$CASES/inputs/compare.sh"
mkdir quote user system after sub
for dir in quote user system; do printf '%s\n#include_next <chain.h>\n' $dir >$dir/chain.h; done
echo after >after/chain.h
printf '#pragma once\nonce\n' >sub/once.h
ln -s sub/once.h link.h
printf '#include "once.h"\n__FILE__ __FILE_NAME__ __BASE_FILE__ __INCLUDE_LEVEL__\n' >sub/near.h
printf '/* c */\n#if !defined(G)\n#define G\nguarded\n#endif\n' >guard.h
printf '#ifndef T\n#define T\n#endif\ntail\n' >tail.h
printf '#ifndef E\n#define E\n#else\nagain\n#endif\n' >else.h
printf '#define FROM_MACROS 1\ndropped\n' >macros.h
echo forced >forced.h
cat >t.c <<'END'
#include "chain.h"
#include <chain.h>
#include "sub/near.h"
#include "link.h"
#define NAME(x) #x
#define ANGLED <chain.h>
#include ANGLED
#include NAME(guard.h)
#include "guard.h"
#undef G
#include "guard.h"
#include "tail.h"
#include "tail.h"
#include "else.h"
#include "else.h"
FROM_MACROS A B C(2) D __COUNTER__ __COUNTER__
END
same_tokens -iquote quote -I system -I user -I ./user -isystem system -idirafter after -imacros macros.h \
  -include forced.h -DA -DB=x=y '-DC(n)=n+1' -DD -UD t.c
echo '#include "absent.h"' >missing.c
fails 'missing.c:1:10: fatal error: absent.h: No such file' quern cpp missing.c
