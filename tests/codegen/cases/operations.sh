# Every operation on every type gives what gcc's code gives, directly and through -S.
source "$ROOT/tests/codegen/target.sh"
[[ $TRIPLE == x86_64-* ]] && precision=-fexcess-precision=16 || precision=
"$CODEGEN/generate.py"
peer -w -fwrapv $precision -ffp-contract=off operations.c -o expected
run ./expected >expected.txt
for level in -O0 -O2; do
  ours -w -fwrapv $level operations.c -o actual
  run ./actual | diff - expected.txt
done
ours -w -fwrapv -S operations.c
peer operations.s -o assembled
run ./assembled | diff - expected.txt
