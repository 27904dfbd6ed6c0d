// The forms of `new`, and the functions that `new` and `delete` choose.
#include "../../../lower/cases/check.h"

struct alignas(64) Aligned { char byte; };
struct Failing {
  static void* operator new(unsigned long) noexcept { return nullptr; }
  Failing() { __builtin_abort(); }
};
static unsigned long freed;
struct Base {
  virtual ~Base() {}
  static void operator delete(void* p, unsigned long size) { freed = size, ::operator delete(p); }
};
struct Other { virtual ~Other() {} };
struct Derived : Other, Base { long more; };
typedef int Row[3];

int main() {
  int count = 4;
  int *listed = new int[count]{1, 2}, *zeroed = new int[count](), *deduced = new int[]{5, 6}, *row = new Row{7};
  CHECK(listed[1] == 2 && listed[3] == 0 && zeroed[3] == 0 && deduced[1] == 6 && row[2] == 0);
  CHECK(*new auto(2.5) == 2.5 && !new Failing);
  Aligned* aligned = new Aligned[count];
  CHECK(reinterpret_cast<unsigned long>(aligned) % 64 == 0);
  delete[] aligned;
  delete static_cast<Base*>(new Derived);
  CHECK(freed == sizeof(Derived));
  freed = 0;
  ::delete static_cast<Base*>(new Derived);
  CHECK(freed == 0);
  try {
    listed = new int[count - 5];
    return 1;
  } catch (...) {
  }
}
