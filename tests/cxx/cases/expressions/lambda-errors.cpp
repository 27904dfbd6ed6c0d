int global;
struct S {
  int member;
  void f() { [] { return member; }; }  // error: 'this' is not captured
};
void f(int n) {
  [] { return n; };          // error: 'n' is not captured
  [&] { [] { return n; }; };  // error: 'n' is not captured
  [global] {};               // error: cannot be captured
  [n, n] {};                 // error: captured twice
  [this] {};                 // error: 'this' can be used only
  struct Local { int get() { return n; } };  // error: the local variable 'n' cannot be used here
}
auto outside = [=] {};  // error: cannot have a capture default
