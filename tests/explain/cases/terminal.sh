# --includes and --symbol, and what the command refuses.
source "$ROOT/tests/support/script.sh"
cp "$ROOT"/examples/shop/* "$CASES"/inputs/* .

printf '#include "stock.h"\n#include "stock.h"\n#include "prices.h"\n#include "prices.h"\n#include <stdio.h>\n' >twice.c
quern explain --includes twice.c >includes
has '^ +18 +[0-9.]+    stock.h$' includes
has ' stock.h  \(skipped: #pragma once\)' includes
has ' prices.h  \(skipped: its guard PRICES_H is defined\)' includes
has 'stdio.h  \(and [0-9]+ more system headers\)' includes
lacks features.h includes
quern explain --includes=all twice.c | has features.h

quern cc shop.c stock.c -o shop
quern explain --symbol sell shop.c stock.c >symbol
has 'written at  stock.c:7' symbol
has 'needed by   shop.c' symbol
has "address     0x$(nm shop | sed -n 's/^0*\(.*\) T sell$/\1/p') in .text" symbol
quern explain --symbol in_stock shop.c stock.c | has 'written at  stock.c:3'
quern explain --symbol in_stock -xc++ shop.c stock.c | has 'written at  stock.c:3'
quern explain --symbol=printf shop.c stock.c | has 'to version GLIBC_2'
quern explain --symbol 'sum<int>' greet.cpp | has 'W \(weak definition'

# A C++ name may lack its scopes, unless another has just that name.
cat >scopes.cpp <<'END'
namespace geo { int area(int) { return 1; } int edge(int) { static int calls; return ++calls; } }
namespace { int hidden() { return 0; } }
int area(double) { return 2; }
int main() { return hidden(); }
END
quern explain --symbol edge scopes.cpp | has '^geo::edge\(int\)$'
quern explain --symbol calls scopes.cpp | has '^geo::edge\(int\)::calls$'
quern explain --symbol hidden scopes.cpp | has 'written at  scopes.cpp:2'
quern explain --symbol area scopes.cpp | grep '^[^ ]' | diff - <(echo 'area(double)')

quern cc -c stock.c && quern ar rc libstock.a stock.o
quern explain --symbol sell shop.c -L. -lstock | has 'libstock.a\(stock.o\), taken for'
fails "undefined" quern explain --symbol sell shop.c >symbol
has 'defined in  no file' symbol
fails "duplicate" quern explain --symbol sell shop.c stock.c stock.o >symbol
has 'and also in stock.o' symbol

fails "no symbol 'absent'" quern explain --symbol absent shop.c stock.c
fails 'needs the link' quern explain --symbol sell -c stock.c
fails 'must be text' quern explain -fdiagnostics-format=sarif-stderr shop.c
fails 'only one of' quern explain --json --includes shop.c
fails 'no input files' quern explain
fails "would overwrite 'stock.c'" quern explain shop.c -o stock.c
fails "cannot write 'no/such.html'" quern explain shop.c -o no/such.html
quern explain --help | has --macro

# The report is all that is left behind.
mkdir quiet && cd quiet
TMPDIR=$PWD quern explain -MD -save-temps ../shop.c ../stock.c
[[ $(ls -A) == report.html ]]
