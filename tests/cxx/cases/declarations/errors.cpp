int f(int);
long f(int);  // error: conflicting types
void g(int = 1, int);  // error: needs one too
void calls_g() { g(); }
struct S {
  void m();
  void m();  // error: redeclaration
  static void n() const;  // error: a qualifier is not allowed
  int S();  // error: redeclaration
  ~Other();  // error: undeclared
};
void S::absent() {}  // error: no declaration of
int operator+(int, int);  // error: needs a parameter of class
template <class T> struct A {};
template <class T> struct A {};  // error: redefinition
A<int> used;
template <> struct A<int> {};  // error: after it has been instantiated
int& & twice = f(1);  // error: no reference to
struct Empty {};
struct decltype(Empty()) {} unnamed;  // error: only a name can follow
template <class T> struct Host { template <class = T> friend struct Guest; };  // error: cannot have default arguments
void declares_in_block() { int later(int = 3); }
int later(int);
int outside_block = later();  // error: too few arguments
