# Every operation on every type gives what gcc's code gives, directly and through -S.
"$CASES/../generate.py" operations
gcc -w -fwrapv -fexcess-precision=16 operations.c -o expected
./expected >expected.txt
for level in -O0 -O2; do
  quern cc -w -fwrapv $level operations.c -o actual
  ./actual | diff - expected.txt
done
quern cc -w -fwrapv -S operations.c
gcc operations.s -o assembled
./assembled | diff - expected.txt
