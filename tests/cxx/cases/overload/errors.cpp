// What overload resolution, initialization and casts refuse, and the reason given for each candidate.
struct A {};
void f(int, int);                      // note: too few arguments
void f(int*);                          // note: argument 1 is an rvalue of type 'A', which does not convert to 'int*'
template <class T> void f(T*);         // note: candidate
void g(long);                          // note: candidate
void g(short);                         // note: candidate
struct S {
  explicit S(int);
  void change();                       // note: cannot be called on an lvalue of type 'const S'
  int bits : 3;
};
struct V : virtual A {};
struct Two { operator int(); operator long(); };
struct Refers { int& r; };

void test(const S& fixed, S& s, A* a, int n, const int* p) {
  f(A());                              // error: no matching function for call to 'f(A)'
  g(1);                                // error: ambiguous
  fixed.change();                      // error: no matching function
  S implicit = 1;                      // error: cannot convert 'int' to 'S'
  S listed = {1};                      // error: explicit
  int& to_value = 1;                   // error: cannot bind 'int&' to an rvalue
  int&& to_lvalue = n;                 // error: cannot bind 'int&&' to an lvalue
  int& to_bits = s.bits;               // error: bit-field
  char narrow{300};                    // error: narrowing
  char maybe{n};                       // warning: narrowing
  double either = Two();               // error: ambiguous
  Refers r{};                          // error: must be initialized
  *a + 1;                              // error: no match for 'operator+'
  static_cast<V*>(a);                  // error: virtual base
  static_cast<long*>(&n);              // error: static_cast cannot convert
  reinterpret_cast<char*>(p);          // error: casts away qualifiers
  dynamic_cast<V*>(a);                 // error: polymorphic
  n ? a : p;                           // error: incompatible types
  auto which = g;                      // error: 'g'
}
