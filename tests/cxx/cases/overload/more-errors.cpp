// Names of functions, lists, member pointers and casts that cannot be given a meaning.
struct A { int n; void f(); static void g() { f(); } };  // error: without an object
struct V : virtual A {};
struct Pick { Pick(long); Pick(short); };
struct Left; struct Right { Right(const Left&); };
struct Left { Left(const Right&); };
struct Both { operator int(); operator long(); };
void h(int);
void h(char);
template <int N> struct Count {};

void test(A a, const A fixed, void (A::*member)(), Left left, Right right, int* p) {
  Pick ambiguous(1);                 // error: ambiguous
  Pick none(p);                      // error: no matching constructor
  Both() + 1;                        // error: 'operator+' is ambiguous
  h;                                 // error: which 'h'
  void (*wrong)(long) = h;           // error: no single 'h'
  a.f;                               // error: must be called
  a.*member;                         // error: can only be called
  (fixed.*member)();                 // error: cannot be applied to 'const A'
  const A empty;                     // error: must be initialized
  int nested = {{1}};                // error: too many braces
  Pick named = {.n = 1};             // error: not an aggregate
  Count<1.0> count;                  // error: from 'double' to 'int'
  char* text = "abc";                // warning: string literal
  auto list = {1, 2};                // error: <initializer_list>
  int V::*through = &A::n;           // error: virtual base
  (int)p;                            // error: loses precision
  p ? left : right;                  // error: each converts to the other
}
