// Each slip draws one error.
namespace std {
template <class T> struct vector { int size(); };
}
int f() {
  vector<int> row;  // error: undeclared // note: did you mean 'std::vector'
  return row.size();
}
struct A {}  // error: expected ';'
struct B {};
struct C : Missing {  // error: undeclared
  int get() { return inherited; }
};
~B() {}  // error: outside a class
template <class T>
void g() { 1 + ; }  // error: expected an expression
void h() { g<int>(); g<long>(); }
