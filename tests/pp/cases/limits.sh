# Input that would grow without bound is refused, and large input is not.
source "$CASES/inputs/compare.sh"
doubling() { echo "#define M0 $1"; for i in {1..40}; do echo "#define M$i M$((i - 1)) M$((i - 1))"; done; echo M40; }
repeat() { printf -- "$1%.0s" $(seq "$2"); }
set +x
doubling x >tokens.c
doubling '' >nothing.c
{ echo '#define D(x) x x'; repeat 'D(' 40; echo x; repeat ')' 40; } >arguments.c
{ echo '#define J(x) x##x'; echo '#define D(x) J(x)'; repeat 'D(' 40; echo x; repeat ')' 40; } >pasting.c
{ repeat '#if 1\n' 20000; printf 'deep "'; repeat x 70000; echo '"'; repeat '#endif\n' 20000; } >large.c
set -x
for name in tokens nothing arguments; do fails 'grows too large' quern cc -M $name.c; done
fails 'identifier is longer' quern cc -M pasting.c
printf '#include "self.c"\n#include "self.c"\n' >self.c
fails 'nested more than 200 deep' quern cc -M self.c
test "$(quern cpp -P large.c | wc -c)" = 70008
for text in '/* open' '#define A \' 'R"x(' '"open\' '#if 0\n/*' '#include <' '_Pragma(' '__has_attribute(' '\\u12'; do
  printf -- "$text" >cut.c
  quern cpp cut.c >out 2>&1 || test $? = 1
done
