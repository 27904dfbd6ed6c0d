# -E keeps every token's file and line, and a second reading of its output agrees.
source "$CASES/inputs/compare.sh"
mkdir system
printf '\n#define OLD 1\n#define OLD 2\nint in_system;\n' >system/s.h
printf '#include <s.h>\nint in_header = missing_one;\n' >'a "b.h'
printf '\n\n#include <a "b.h>\n/*\n*/\nint x = missing_two;\n#line 90 "other.c"\nint y = missing_three;\n' >t.c
quern cpp -I. -isystem system t.c >t.i 2>err
test ! -s err
has '^# 1 "./a \\"b.h" 1$' t.i
has '^# 1 "system/s.h" 1 3 4$' t.i
has '^# 4 "t.c" 2$' t.i
fails 'a "b.h:2:' gcc -fsyntax-only t.i
has 'In file included from t.c:3' .stderr
has '^t.c:6:.*missing_two' .stderr
has '^other.c:90:.*missing_three' .stderr

printf '#define A(x, ...) #x x ## __VA_ARGS__  /* c */ 1\nint a; // kept\n#undef B\n' >d.c
quern cpp -dM d.c | grep -Fx '#define A(x,...) #x x ## __VA_ARGS__ 1'
quern cpp -dD -P d.c | tail -n 3 >ours
gcc -E -dD -P d.c | tail -n 3 | diff ours -
quern cpp -C d.c | has 'int a; // kept'
SOURCE_DATE_EPOCH=86400 quern cpp -P - <<<'__DATE__ __TIME__' | has '^"Jan  2 1970" "00:00:00"$'
