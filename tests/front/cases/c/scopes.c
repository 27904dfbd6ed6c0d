// Typedef names, tags, labels and ordinary names have their own scopes and name spaces.
#include "../../../lower/cases/check.h"

typedef int T;
struct T { T T; };
enum { one = 1 };

static int shadow(T T) { return T * 2; }
static int apply(int(T), T);  // the first parameter is a function, since T is a type
static int apply(int f(T), T value) { return f(value); }
static int hidden = 7;
int visible = 8;

int main(void) {
  {
    T T = sizeof(T), copy = T;
    CHECK(copy == 4);
  }
  {
    long T = 3;
    CHECK((T)-1 == 2 && (T) * (T) == 9);
  }
  CHECK((T)-1.5 == -1);
  goto T;
T:;
  struct T outer = {4};
  {
    struct T;
    struct T* inner;
    struct T { char bytes[9]; };
    CHECK(sizeof *inner == 9 && outer.T == 4);
  }
  {
    enum { one = one + 1, two = one + 1 };
    CHECK(one == 2 && two == 3);
  }
  if (sizeof(enum { one = 5 })) CHECK(one == 5);
  for (int T = 0; T < 1; T++) { int T = 9; CHECK(T == 9); }
  T after = one;
  CHECK(after == 1 && apply(shadow, 4) == 8);
  int visible = 0;
  {
    extern int visible, hidden;
    CHECK(visible == 8 && hidden == 7);
  }
  return visible;
}
