// A default initializer in an anonymous member sees that member's fields, whatever runs it.
#include <assert.h>

struct Pair {
  int first, second;
};
struct Built {
  long before = 9;
  struct {
    int a = 3;
    int b = a + 1;
    struct {
      int c = 7;
      Pair d = {c, this->c + 1};
    };
  };
  constexpr Built() {}
  constexpr Built(int given) : a(given), c(a + static_cast<int>(before)) {}
};
static_assert(Built().b == 4 && Built(1).b == 2 && Built(1).d.second == 11);

struct Linked {
  long before = 9;
  union {
    void* self = &self;
  };
  union {
    void* whole = this;
  };
};

int main(int count, char**) {
  Built plain, given(count);
  assert(plain.b == 4 && plain.d.first == 7 && given.b == 2 && given.d.second == 11);
  Linked linked;
  assert(linked.self == &linked.self && linked.whole == &linked);
}
