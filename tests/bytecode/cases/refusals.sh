# A file that is damaged, foreign or newer is refused with the reason, and nothing is written.
refused() {
  for command in run 'cc -o program'; do
    status=0
    quern $command bad.qbc 2> message || status=$?
    test $status = 1
    grep "cannot load 'bad.qbc': $1" message
    test ! -e program
  done
}
echo 'int main(void) { return 0; }' > good.c
quern cc --emit-bytecode good.c
quern cc -w "$CASES/inputs/reseal.c" -o reseal

cp good.c bad.qbc
refused 'it is not a Quern bytecode file'
: > bad.qbc
refused 'it is not a Quern bytecode file'
for size in 8 16 -1; do
  head -c $size good.qbc > bad.qbc
  refused 'it is damaged or cut short'
done
{ head -c 60 good.qbc; printf '\377\0\377'; tail -c +64 good.qbc; } > bad.qbc
refused 'it is damaged or cut short'
./reseal good.qbc 16 99 > bad.qbc
refused 'it needs a newer Quern: its format version is 99'
./reseal good.qbc 18 122 > bad.qbc
refused 'it was made for z.*-linux-gnu, not for'
./reseal good.qbc 17 127 > bad.qbc
refused 'it is malformed'

quern cc -c good.c
if quern cc --emit-bytecode good.c good.o -o bad.qbc 2> message; then exit 1; fi
grep "'good.o' cannot go into bytecode" message
if quern cc --emit-bytecode good.qbc 2> message; then exit 1; fi
grep 'is also an input' message
