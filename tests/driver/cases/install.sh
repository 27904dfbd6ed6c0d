# An installation can be moved, and needs no other tool on PATH.
source "$ROOT/tests/support/script.sh"

cmake --install "$BUILD" --prefix "$PWD/first" >/dev/null
mv first moved
printf '#include <stddef.h>\n#include <stdio.h>\nint main(void) { return puts("installed") < 0; }\n' >main.c
PATH=$PWD/moved/bin quern-cc -MD main.c -o program
test "$(./program)" = installed
has "$(pwd -P)/moved/lib/quern/include/stddef.h" program.d
moved/libexec/quern/ld -v | has GNU
has 'isystem' moved/share/man/man1/quern-c++.1

source moved/share/bash-completion/completions/quern-cc
COMP_WORDS=(quern ra) COMP_CWORD=1
_quern quern ra
test "${COMPREPLY[*]}" = ranlib
_quern quern-cc -fno-rt
test "${COMPREPLY[*]}" = -fno-rtti
