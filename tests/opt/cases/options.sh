# The options for work on the optimizer.
cat >unit.c <<'END'
int square(int x) { int y = x; return y * y; }
int other(int x) { return x; }
END
quern cc -O2 --emit-ir --opt-disable=promote,simplify unit.c -o out.ir
grep -q slot out.ir
quern cc -O2 -c --opt-dump=promote --opt-function=square unit.c 2>dump
grep -q '; after promote' dump
if grep -q '@other' dump; then exit 1; fi
quern cc -O2 -c --opt-bisect=2 unit.c 2>last
grep -qx 'pass 2 is promote on square' last
quern cc -O2 -c --opt-time unit.c 2>times
grep -Eq '^simplify +[0-9.]+ ms$' times
if quern cc -O2 -c --opt-disable=nonsense unit.c 2>error; then exit 1; fi
grep -q nonsense error
