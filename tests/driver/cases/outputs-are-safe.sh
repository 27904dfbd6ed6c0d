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
