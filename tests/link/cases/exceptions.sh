# C++: one copy of each inline function, and exceptions through a library, a static program and -r.
source "$ROOT/tests/link/cases/inputs/common.sh"

header='struct Guard { int& n; ~Guard() { ++n; } }; inline int& count() { static int n; return n; }
template <class T> void raise(T value) { Guard guard{count()}; throw value; }'
object library.cpp "$header void fail() { raise(4); }" -fPIC -g -ffunction-sections
object main.cpp "$header void fail(); int main() { int sum = 0;
try { fail(); } catch (int n) { sum += n; } try { raise(5); } catch (int n) { sum += n; }
return !(sum == 9 && count() == 2); }" -g -ffunction-sections
cxx -shared library.o -o libfail.so
quern ld -r main.o library.o -o both.o
for words in 'main.o ./libfail.so' 'main.o library.o -Wl,--gc-sections' '-static main.o library.o' both.o; do
  cxx $words -o program
  ./program
done
test "$(nm program | grep -c _Z5raiseIiEvT_)" = 1
addr2line -e program "$(nm program | awk '/_Z4failv/ { print $1 }')" | has 'library.cpp:2'
g++ both.o main.o -Wl,-z,muldefs -o by-gnu
./by-gnu
