# The options of `quern as`.
source "$ROOT/tests/support/script.sh"

text_of() { objcopy -O binary -j .text "$1" text.bin && od -An -tx1 text.bin | tr -d ' \n'; }

echo nop | quern as
[[ $(text_of a.out) == 90 ]]

mkdir folder
echo '.byte VALUE' >folder/part.inc
echo '.include "part.inc"' >first.s
echo '.Lkept: ret' >second.s
echo '-I folder --defsym VALUE=1+2' >arguments
quern as --64 @arguments -L --noexecstack first.s second.s -oboth.o
[[ $(text_of both.o) == 03c3 ]]
nm both.o | has '\.Lkept'
readelf -SW both.o | has 'GNU-stack'

echo 'mov eax, ebx' | quern as -msyntax=intel -o intel.o -
[[ $(text_of intel.o) == 89d8 ]]

echo 'inc (%rax)' >vague.s
quern as vague.s 2>&1 | has 'warning: .inc. has no size suffix'
[[ -z $(quern as -W vague.s 2>&1) ]]
fails 'error: ' quern as --fatal-warnings vague.s

printf '\nnop\n\nret\n' >lines.s
quern as -g --debug-prefix-map "$PWD=/mapped" lines.s -o lines.o
[[ $(addr2line -e lines.o 1) == /mapped/lines.s:4 ]]

fails "unknown option '--frob'" quern as --frob
fails 'the targets are 64-bit' quern as --32
fails "cannot read 'absent.s'" quern as absent.s
fails 'both an input and the output' quern as second.s -o second.s
quern as --help | has '^Usage'
