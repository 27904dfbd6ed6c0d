# An output never replaces an input or a source, and a failure leaves none behind.
source "$ROOT/tests/support/script.sh"

echo 'int main(void) { return 0; }' | tee good.c >copy
echo 'int broken = ;' >bad.c
ln -s good.c alias
fails 'is also an input' quern cc good.c -o good.c
fails 'is also an input' quern cc -E good.c -o ./alias
fails 'is also an input' quern cc -c good.c -MD -MF good.c
fails 'would replace a source file' quern cc -o good.c good
cmp good.c copy

touch bad.o program
fails 'bad.c:1:' quern cc -c bad.c good.c
fails 'bad.c:1:' quern cc bad.c good.c -o program
echo '#error stop' >stop.c
fails stop quern cc -E stop.c -o stop.i
test "$(echo *)" = "alias bad.c copy good.c good.o stop.c"

mkfifo pipe
cat pipe >piped.o &
quern cc -c good.c -o pipe
wait
test -p pipe
cmp piped.o good.o

# A write that fails, or a kill in the middle of one, leaves no file.
printf '#include <stdio.h>\nchar data[9999] = {1};\nint main(void) {}\n' >large.c
quern cc -c large.c
for command in 'cc -c large.c -o cut' 'cc large.o -o cut' 'cc -E large.c -o cut' 'ar rc cut large.o'; do
  (ulimit -f 1 && trap '' XFSZ && fails 'too large' quern $command)
  if (ulimit -c 0 -f 1 && quern $command); then exit 1; fi
  test ! -e cut
done
fails 'is also an input' quern ld -r large.o -o ./large.o
test -s large.o
