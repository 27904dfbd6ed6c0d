# The output is the same for any number of threads, and appears whole or not at all.
source "$ROOT/tests/link/cases/inputs/common.sh"

object main.c 'int getchar(void), puts(const char*); int main(void) { puts("up"); return getchar() != 0x78; }' -g
for threads in 1 2 5; do cc -static main.o -Wl,--threads=$threads,--gc-sections -o $threads; done
cmp 1 2
cmp 1 5
cc -static main.o -Wl,--gc-sections -o /dev/stdout | cmp - 1

cc main.o -o program
mkfifo input
./program <input &
exec 3>input
cc main.o -Wl,-s -o program
echo x >&3
wait $!

mkdir out
object bad.c 'int f(void); int main(void) { return f(); }'
cc main.o -o out/program
fails 'undefined symbol' quern ld bad.o -e main -o out/program
test -z "$(ls -A out)"
fails 'cannot write missing/program' cc main.o -o missing/program
(ulimit -f 8; trap '' XFSZ; fails 'File too large' cc -static main.o -o out/program)
test -z "$(ls -A out)"
