# A large link takes its threads from make's jobserver, and gives the tokens back.
source "$ROOT/tests/link/cases/inputs/common.sh"

object large.s '.globl _start; _start: ret; .data; .fill 4000000, 1, 7'
object small.s '.data; .byte 1'
quern ld --threads=1 large.o small.o -o expected
mkfifo tokens
exec 3<>tokens
for auth in fifo:tokens 3,3; do
  printf ab >&3
  MAKEFLAGS="-j3 --jobserver-auth=$auth" quern ld large.o small.o -o linked
  cmp linked expected
  read -r -t 5 -N 2 returned <&3
  [[ $returned == ab || $returned == ba ]]
done
# With no token to be had, or no pipe, it does the work alone.
for auth in fifo:tokens 98,99; do
  MAKEFLAGS="-j3 --jobserver-auth=$auth" quern ld large.o small.o -o linked
  cmp linked expected
done
