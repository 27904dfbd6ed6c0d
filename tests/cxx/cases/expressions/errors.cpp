struct S { int n; int bits : 2; int& ref; static int f() { return n; } };  // error: there is no object
struct Other;
void gone() = delete;
auto later();
auto differs(bool b) { if (b) return 1; return 2.0; }  // error: an earlier 'return' gave 'int'
void nothing() { return 1; }                           // error: returns nothing
int something() { return; }                            // error: 'return' with no value
int runtime();
constexpr int constant = runtime();  // error: the initializer

void f(S s, int* p, int S::*member) {
  gone();       // error: deleted
  later();      // error: before its result type has been deduced
  &S::bits;     // error: which is a bit-field
  s.missing;    // error: no member named 'missing'
  p->~S();      // error: the destructor is that of 'S'
  p->*member;   // error: cannot be applied to 'int'
  new int[-1];  // error: is negative
  new Other;    // error: incomplete type
  delete s.n;   // error: needs a pointer to an object
  typeid(s);    // error: <typeinfo> must be included
  auto [a, b] = s;  // error: there are 2 names, but 'S' has 3 elements
  goto past;        // error: this jump enters
  int skipped = 1;
past:
  try {} catch (int&&) {}  // error: rvalue reference
}
