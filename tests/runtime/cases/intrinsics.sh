# Every intrinsic does what the processor does under gcc's headers, as far as this processor has the instructions.
source "$ROOT/tests/support/script.sh"

echo '#include <immintrin.h>' >include.c
quern cc -std=c89 -pedantic -Wall -Wextra -Werror -fparse-everything -fsyntax-only include.c
quern cc -E -dD include.c >ours.i
for needed in avx2 fma bmi2 adx aes; do has "^flags.* $needed" /proc/cpuinfo || exit 0; done
has '^flags.* avx512vl' /proc/cpuinfo || sed -Ei 's/\b_mm512_\w+|\b_mm\w*_(ro[lr]|ternarylogic)_\w+//g' ours.i
has '^flags.* sha_ni' /proc/cpuinfo || sed -Ei 's/\b_mm_sha\w+//g' ours.i
gcc -O2 -march=native -E -P include.c >theirs.i
python3 "$CASES/../intrinsics_program.py" ours.i theirs.i >calls.c

gcc -w -march=native calls.c -o theirs
./theirs >expected
test "$(wc -l <expected)" -gt 1500
for options in -O0 -O2 '-O0 -masm=intel'; do
  quern cc -w $options calls.c -o ours
  ./ours | diff expected -
done
