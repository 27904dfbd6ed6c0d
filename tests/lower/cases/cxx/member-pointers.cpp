// Pointers to members: null values, conversions and virtual functions.
#include "../check.h"

struct A { int a = 1; virtual int f() const { return a; } int g() const { return -a; } };
struct B { int b = 2; virtual int first() { return 0; } virtual int h() { return b; } };
struct C : A, B { int h() override { return 10 * b; } };
struct Nulls { int A::*one; int A::*many[3]; int (A::*function)() const; };
Nulls zeroed;
int (B::*constant)() = &B::h;

int main() {
  C c;
  int C::*field = &B::b;
  int B::*none = nullptr;
  CHECK(c.*field == 2 && static_cast<int B::*>(field) == &B::b && !static_cast<int C::*>(none));
  int (C::*method)() = constant;
  CHECK((c.*method)() == 20 && method == &B::h && method != &B::first && (c.*&A::g)() == -1 && (c.*&A::f)() == 1);
  int (B::*nothing)() = nullptr;
  method = nothing;
  CHECK(!method && method == nullptr);
  Nulls local{}, *heap = new Nulls[2]();
  CHECK(!zeroed.many[2] && !local.one && !local.many[1] && !local.function && !heap[1].many[2]);
}
