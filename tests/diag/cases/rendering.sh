# The include trail, the caret under tabs and wide characters, the macro trail, and colour.
source "$ROOT/tests/support/script.sh"
printf '#define INNER 1 / 0\n#define OUTER INNER\n#if\t/* 表 */ OUTER\n#endif\n' >inner.h
echo '#include "inner.h"' >outer.h
printf '\n#include "outer.h"\n' >t.c
fails 'division by zero' quern cc -M t.c
diff - .stderr <<'END'
In file included from outer.h:1,
                 from t.c:2:
inner.h:1:17: error: division by zero in #if
    1 | #define INNER 1 / 0
      |                 ^
inner.h:2:15: note: in expansion of macro 'INNER'
    2 | #define OUTER INNER
      |               ^~~~~
inner.h:3:18: note: in expansion of macro 'OUTER'
    3 | #if     /* 表 */ OUTER
      |                  ^~~~~
END
fails $'\033[01;31merror:' quern cc -M -fdiagnostics-color=always t.c
printf '#error \033[2J\n' >escape.c
fails '#error <1b>[2J' quern cc -M escape.c
echo 'char* s = "한글 中文"; int 값 = 없음;' >wide.c
fails 'undeclared' quern cc -c wide.c
diff - .stderr <<'END'
wide.c:1:33: error: '없음' is undeclared
    1 | char* s = "한글 中文"; int 값 = 없음;
      |                                 ^~~~
END
