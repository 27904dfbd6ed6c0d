namespace a { int x; }
namespace b { int x; }
using namespace a;
using namespace b;
int both = x;  // error: ambiguous
int missing = a::y;  // error: no member named 'y'
struct S { friend void hidden() {} };
void (*pointer)() = hidden;  // error: undeclared
template <class T>
void f() { T::type value; }  // error: 'typename' is needed
absent::nested n;  // error: undeclared
using namespace S;  // error: not a namespace
