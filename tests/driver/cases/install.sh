# An installation can be moved, and needs no other tool on PATH.
source "$ROOT/tests/support/script.sh"

cmake --install "$BUILD" --prefix "$PWD/first" >/dev/null
mv first moved
printf '#include <stddef.h>\n#include <stdio.h>\nint main(void) { return puts("installed") < 0; }\n' >main.c
PATH=$PWD/moved/bin quern-cc -MD main.c -o program
test "$(./program)" = installed
printf '#include <iostream>\nint main() { try { throw 1; } catch (int) { std::cout << "caught"; } }\n' >main.cpp
PATH=$PWD/moved/bin quern-c++ -O2 -g main.cpp -o thrower
test "$(./thrower)" = caught
has "$(pwd -P)/moved/lib/quern/include/stddef.h" program.d
moved/libexec/quern/ld -v | has GNU
has 'isystem' moved/share/man/man1/quern-c++.1

for tool in $(quern --help | sed -n 's/^  \([^ ]*\) .*/\1/p' | grep -v +); do
  has "^\.BR? (.* )?$tool( |$)" moved/share/man/man1/quern.1
done

source moved/share/bash-completion/completions/quern-cc
COMP_WORDS=(quern ra) COMP_CWORD=1
_quern quern ra
test "${COMPREPLY[*]}" = ranlib
_quern quern-cc -fno-rt
test "${COMPREPLY[*]}" = -fno-rtti
COMP_WORDS=(quern run --int) COMP_CWORD=2
_quern quern --int
test "${COMPREPLY[*]}" = --interpret
COMP_WORDS=(quern explain -fno-rt)
_quern quern -fno-rt
test "${COMPREPLY[*]}" = -fno-rtti
_quern quern --mac
test "${COMPREPLY[*]}" = --macro
_quern quern-ld --gc-s
test "${COMPREPLY[*]}" = --gc-sections
