# -rpath-link finds what shared inputs depend on: their callbacks are exported, and their gaps are reported.
source "$ROOT/tests/link/cases/inputs/common.sh"

mkdir deep
object inner.c 'int callback(void); int inner(void) { return callback(); }' -fPIC
object outer.c 'int inner(void); int outer(void) { return inner(); }' -fPIC
object gap.c 'int nowhere(void); int gap(void) { return nowhere(); }' -fPIC
object main.c 'int outer(void); int callback(void) { return 0; } int main(void) { return outer(); }'
cc -shared inner.o -o deep/libinner.so
cc -shared outer.o -Ldeep -linner -o libouter.so
cc main.o -L. -louter -Wl,-rpath-link,missing:deep -o program
LD_LIBRARY_PATH=.:deep ./program
readelf -d program | lacks 'libinner|deep'
cc -shared outer.o gap.o -Ldeep -linner -o libouter.so
fails 'undefined symbol: nowhere' cc main.o -L. -louter -Wl,-rpath-link,deep

# Libraries that depend on each other can be linked again, though the old output is then one of the dependencies.
cc -shared inner.o -Wl,--no-as-needed -L. -louter -Wl,-rpath,deep -o deep/libinner.so
readelf -d deep/libinner.so | has 'NEEDED.*libouter'
