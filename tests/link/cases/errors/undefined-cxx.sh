# Undefined symbols in C++, and their causes.
source "$ROOT/tests/link/cases/inputs/common.sh"

object member.cpp 'struct Pool { static int capacity; }; int main() { return Pool::capacity; }'
fails 'undefined symbol: Pool::capacity' cxx member.o
says 'static data member' "define 'Pool::capacity'"

object key.cpp 'struct Sensor { virtual int read(); }; int main() { Sensor sensor; return sensor.read(); }'
fails 'undefined symbol: vtable for Sensor' cxx key.o
says "first virtual function of 'Sensor'" "'Sensor::read()' is missing too"

object main.cpp 'int scale(int); int main() { return scale(1); }'
object in-c.c 'int scale(int n) { return n; }'
fails "in-c.o defines 'scale' with C linkage" cxx main.o in-c.o
says 'undefined symbol: scale(int)' 'extern "C"'
object from-c.c 'int scale(int); int main(void) { return scale(1); }'
object wide.cpp 'int scale(long n) { return n; }'
fails "wide.o defines 'scale(long)' with C++ linkage" cxx from-c.o wide.o
fails "wide.o defines 'scale(long)', which has other parameters" cxx main.o wide.o
object inner.cpp 'namespace shop { int scale(int n) { return n; } }'
fails "'shop::scale(int)', which is in another namespace" cxx main.o inner.o
object typo.cpp 'int scales(int n) { return n; }'
fails "'scales(int)', which is spelled almost the same" cxx main.o typo.o
object unnamed.cpp 'namespace { int scale(int n) { return n; } } int use() { return scale(1); }'
fails 'in an unnamed namespace' cxx main.o unnamed.o

object limit.cpp 'extern const int limit; int main() { return limit; }'
object constant.cpp 'const int limit = 3; const int* where() { return &limit; }'
fails "write 'extern' before that definition" cxx limit.o constant.o

object box.cpp 'template <class T> struct Box { T get(); }; int main() { return Box<int>().get(); }'
fails 'defined only in a source file' cxx box.o
object instance.cpp 'template <class T> struct Box { T get() { return 0; } }; template struct Box<long>;'
fails "instance.o has 'Box<long>::get()', but not this instance" cxx box.o instance.o

object runtime.cpp 'int main() { throw new int; }'
fails 'link with c++ instead of cc' cc runtime.o
says 'undefined symbol: operator new(unsigned long)'
