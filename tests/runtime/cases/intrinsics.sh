# Every intrinsic does what the processor does under gcc's headers, as far as this processor has the instructions.
source "$ROOT/tests/support/script.sh"

echo '#include <immintrin.h>' >include.c
quern cc -std=c89 -pedantic -Wall -Wextra -Werror -fparse-everything -fsyntax-only include.c
quern c++ -Wall -Wextra -Werror -fparse-everything -fsyntax-only include.c
for needed in avx2 fma bmi2 adx aes; do has "^flags.* $needed" /proc/cpuinfo || exit 0; done

gcc -O2 -march=native -E -P include.c >theirs.i
quern cc -E -dD -ffreestanding -nostdinc -I "$ROOT/runtime/include" "$ROOT/runtime/intrinsics/x86.h" >ours.i
python3 "$CASES/../intrinsics_program.py" ours.i theirs.i >calls.c

gcc -w -march=native calls.c -o theirs
./theirs >expected
test "$(wc -l <expected)" -gt 2000
for options in -O0 -O2 '-O0 -masm=intel'; do
  quern cc -w $options calls.c -o ours
  ./ours | diff expected -
done
