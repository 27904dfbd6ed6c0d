# Several sources compile at once; messages keep their order, and the output does not change.
source "$ROOT/tests/support/script.sh"

for n in 1 2 3 4 5 6; do
  # The early files take longest.
  seq $((3000 / n / n)) | sed "s/.*/int f${n}_&(int x) { return x + &; }/" >part$n.c
  echo "#warning from part $n" >>part$n.c
done
echo 'int f6_2(int); int main(void) { return f6_2(-2); }' >start.c
quern cc --threads=4 part?.c start.c -o many 2>many.log
quern cc --threads=1 part?.c start.c -o one 2>one.log
./many
cmp one many
cmp one.log many.log
test "$(grep -o '^part.' many.log | xargs)" = "$(echo part{1..6})"

quern cc -ftime-report start.c part6.c -o timed 2>report
for stage in preprocess parse 'generate code' link total; do has "^  $stage.* ms " report; done
