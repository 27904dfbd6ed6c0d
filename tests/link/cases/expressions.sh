# Assignments have GNU ld's values.
source "$ROOT/tests/link/cases/inputs/common.sh"

object data.s '.data; .globl start; start: .long 0'
words=(a=4*1024 'b=a*2+1' 'c=(1<<12|3)&~1' d=2M-4K 'e=-7/2' f=17%5 'g=1+2*3>>1' 'h=2*8+start-(1+1)')
values() { "$@" -e 0 -Tdata=0x10000 data.o "${words[@]/#/--defsym=}" -o out && nm out | awk '$3 ~ /^[a-h]$/ { print $3, $1 }'; }
values ld >expected
test "$(wc -l <expected)" = 8
values quern ld | diff expected -
fails "address of 'start'" quern ld data.o --defsym 'x=start*2'
fails 'division by zero' quern ld data.o --defsym 'x=1/0'
