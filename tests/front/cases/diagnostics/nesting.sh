# Deep nesting compiles, and nesting beyond the parser's stack is refused, on the main thread and on a worker.
source "$ROOT/tests/support/script.sh"

nested() { python3 -c "print('int f(int x) { return', '(' * $1, 'x', ')' * $1, '; }')"; }
nested 20000 >deep.c
nested 5000000 >too-deep.c
quern cc -c deep.c
fails 'nested too deeply' quern cc -fno-diagnostics-show-caret -c too-deep.c
fails 'nested too deeply' quern cc -fno-diagnostics-show-caret --threads=2 -c deep.c too-deep.c
