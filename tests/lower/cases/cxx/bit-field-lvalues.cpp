// A bit-field stays an lvalue through assignments, commas and conditionals.
#include "../check.h"

struct Bits { int a : 4, b : 4; };

int main() {
  Bits bits{1, 2};
  for (int i = 0; i < 2; ++i) (i ? bits.a : bits.b) += 3;
  ++(bits.a = 7);
  (0, bits.b)--;
  CHECK(bits.a == -8 && (bits.a ? bits.b : bits.a) == 4);
}
