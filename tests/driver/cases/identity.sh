# What Meson, CMake, libtool and zlib ask before they trust a compiler.
source "$ROOT/tests/support/script.sh"

quern-cc --version | has 'Free Software Foundation'
quern-cc --version | lacks clang
quern-cc -v 2>&1 | has gcc
test "$(quern-cc -dumpmachine)" = x86_64-linux-gnu
test "$(quern-cc -dumpfullversion)" = "$(echo __GNUC__ __GNUC_MINOR__ __GNUC_PATCHLEVEL__ | quern cpp -P | xargs | tr ' ' .)"
test "$(quern-cc -dumpversion)" = 12
test -z "$(quern-cc -print-sysroot)"
quern-cc -print-search-dirs | has '^libraries: =.*/usr/lib/x86_64-linux-gnu/'
test -f "$(quern-cc -print-file-name=crti.o)"
test -f "$(quern-cc -print-file-name=include)/stddef.h"
test -f "$(quern-cc -print-libgcc-file-name)"
test "$(quern-cc -print-file-name=nothing.a)" = nothing.a
"$(quern-cc -print-prog-name=ld)" -v | has GNU
# libtool uses version scripts only if no word looks like a version of binutils from before them.
quern-ld -v | lacks ' ([01]|2\.[0-9]|2\.1[01])\.'
quern-cc -Wl,--version | has GNU
quern-c++ -xc++ -E -v - </dev/null 2>&1 | sed -n '/^#include <...>/,/^End of search list/p' | has '^ /usr/include/c\+\+/'

echo 'int main(void) { return 0; }' >'my main.c'
quern-cc -### 'my main.c' -o 'my $program' 2>plan
has '^ /[^ ]*/ld .* -o "my \\\$program" .*/Scrt1.o .* "my main.c" .*-lc ' plan
test ! -e 'my $program'
