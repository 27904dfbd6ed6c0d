# Calls, virtual bases, inline variables and exceptions cross between our code and g++'s, in both directions, in one
# executable and through a shared library.
inputs=$CASES/inputs
for part in peer user; do
  g++ -std=c++17 -fPIC -c "$inputs/$part.cpp" -o "$part-gcc.o"
  quern c++ -fPIC -c "$inputs/$part.cpp" -o "$part-quern.o"
done

check() {
  quern c++ "user-$1.o" "peer-$2.o" -o together
  ./together
  quern c++ -shared "peer-$2.o" -o libpeer.so
  quern c++ "user-$1.o" ./libpeer.so -o apart
  ./apart
}
check quern gcc
check gcc quern
