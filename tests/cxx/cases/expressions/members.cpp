// Member access through operator->, qualifiers, using-declarations and objects that are only evaluated.
#include "../../../lower/cases/check.h"

struct A { int n = 1; static inline int shared = 2; enum { constant = 3 }; virtual int f() { return 1; } operator long() { return 4; } };
struct B : A { int n = 5; int f() override { return 10 + A::f() + A::n; } union { int low; char byte; }; };
struct Hidden : private B { using B::n; };
struct Inner { B* target; B* operator->() { return target; } };
struct Outer { B* target; Inner operator->() { return {target}; } };
static union { int first; unsigned second; };

template <class T> void destroy(T* p) { p->~T(); }
unsigned long long operator""_twice(unsigned long long n) { return 2 * n; }
int operator""_raw(const char* text) { return text[1]; }
template <char... C> int operator""_count() { return sizeof...(C); }
unsigned long operator""_length(const char16_t*, unsigned long length) { return length; }

int main() {
  B b;
  int calls = 0;
  auto get = [&]() -> B& { return ++calls, b; };
  CHECK(Outer{&b}->n == 5 && b.A::n == 1 && b.f() == 12 && b.A::f() == 1 && Hidden().n == 5 && b.operator long() == 4);
  CHECK(get().shared == 2 && get().constant == 3 && calls == 2 && sizeof(B::n) == 4);
  b.*&B::low = 0x107;
  first = -1;
  CHECK(b.byte == 7 && second == ~0u);
  destroy(&calls);
  CHECK(21_twice == 42 && 1.5_raw == '.' && 0x1f_count == 4 && u"abc"_length == 3);
  static_assert(noexcept(b.n) && !noexcept(b.f()) && !noexcept(throw 1));
}
