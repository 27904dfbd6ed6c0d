# Files that earlier versions wrote must work for good. Never write these again: add one for each new format version.
# They were made in inputs/ by `quern cc --emit-bytecode sample.cpp sample-part.c -lm`, the second with `-O2 -g`.
source "$ROOT/tests/support/script.sh"
printf 'destroyed\ncaught 84\n3 3368\n' > expected
for sample in "$CASES"/inputs/version-*.qbc; do
  quern run "$sample" | cmp - expected
  quern run --interpret "$sample" | cmp - expected
  quern cc "$sample" -o program
  ./program | cmp - expected
done

# The plain one has no debug information, but tells the interpreter its lines. A sanitizer has its own operator new.
if ! is_sanitized; then
  quern run --interpret "$CASES/inputs/version-1.qbc" -- overrun 2> report || test $? = 70
  grep 'sample.cpp:36: error: out-of-bounds read of 4 bytes' report
fi
quern cc "$CASES/inputs/version-1-optimized.qbc" -o program
gdb -batch -ex 'ptype struct Mixed' -ex 'info line survey' program > described
grep 'unsigned int high : 9' described
grep 'sample-part.c' described
