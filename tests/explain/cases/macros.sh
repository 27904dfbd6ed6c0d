# --macro: each step, and the last one against the preprocessor's own output.
source "$ROOT/tests/support/script.sh"

cat >m.c <<'END'
#define N 3
#define SQUARE(x) ((x) * (x))
#define ID(x) x
#define CALL SQUARE
#define OPEN ID(
#define TWICE(f) f(1) + f + f(2)
#define NAME(a, b) a##b
#define SHOW(x) sizeof #x + x
#define NOTHING
#define FIRST(a, ...) a __VA_OPT__(+ FIRST2(__VA_ARGS__))
#define FIRST2(a, ...) a
int self;
enum { SQUARE, NN };
int(ID)(int);
#define self self + N

void f(void) {
  (void)(SQUARE(N + ID(1)));
  (void)(CALL(N));
  (void)(OPEN N));
  (void)(TWICE(SQUARE));
  (void)(NAME(N, N) + NAME(, N));
  (void)(SHOW(N) + sizeof ID("é" NOTHING));
  (void)(FIRST(1) + FIRST(N, __LINE__, 9));
  (void)(self);
  (void)(ID(ID)(N));
}
END

quern explain --macro m.c:18 | diff - <(cat <<'END'
m.c:18: SQUARE(N + ID(1))
   1. #define N 3  (m.c:1)
      => SQUARE(3 + ID(1))
   2. #define ID(x) x  (m.c:3)
      => SQUARE(3 + 1)
   3. #define SQUARE(x) ((x) * (x))  (m.c:2)
      => ((3 + 1) * (3 + 1))
END
)

quern cpp m.c | sed -n '/void f/,$p' | grep '(void)(' | tr -d ' ' >expanded
for line in {18..26}; do
  text=$(sed -n "${line}p" m.c)
  while read -r call && read -r result; do text=${text/"$call"/"$result"}; done < <(
    quern explain --macro "m.c:$line" | awk -v RS= -F'\n' '{ sub(/^[^ ]* /, "", $1); sub(/^ *=> /, "", $NF); print $1; print $NF }')
  echo "${text// /}"
done | diff - expanded

# A line of a system header, named by the end of its path.
echo '#include <stdlib.h>' >system.c
line=$(grep -n '^extern int atoi' /usr/include/stdlib.h | cut -d: -f1)
quern explain --macro "stdlib.h:$((line + 1))" system.c | has '#define __THROW'

# An expansion without end in sight is cut short.
{ echo '#define A0 1'; for i in {1..12}; do echo "#define A$i A$((i - 1)) + A$((i - 1))"; done; echo 'int n = A12;'; } >big.c
quern explain --macro big.c:14 | tail -1 | has 'too long to show'

# A use is found from any of its lines, and from no other.
printf '#define N 3\r\n#define ID(x) x\r\n#define CALL ID\r\nint a = ID(1 +\r\n N), b = CALL\r\n (N);\r\nint c;\r\n' >lines.c
quern explain --macro lines.c:5 | grep ^lines | diff - <(printf 'lines.c:4: ID(1 + N)\nlines.c:5: CALL(N)\n')
quern explain --macro lines.c:6 | grep ^lines | diff - <(echo 'lines.c:5: CALL(N)')
fails 'no macro is used at lines.c:7' quern explain --macro lines.c:7

fails "'other.c' is not an input" quern explain --macro other.c:18 m.c
fails 'no macro is used at m.c:13' quern explain --macro m.c:13
fails 'takes FILE:LINE' quern explain --macro m.c
