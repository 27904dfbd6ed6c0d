// Which handler takes an exception, what it sees, and when the exception ends.
#include "inputs/trace.h"

struct Left { int left = 1; };
struct Right { int right = 2; virtual ~Right() {} };
struct Both : Left, virtual Right {};

static int classify(void (*thrower)()) {
  try {
    try {
      Noisy local('l');
      thrower();
    } catch (int n) {
      return n;
    } catch (const Left* left) {
      return left ? left->left : -1;
    }
  } catch (Right& right) {
    return right.right;
  } catch (const char*) {
    return 3;
  } catch (...) {
    return 4;
  }
  return 0;
}

int main() {
  CHECK(classify([] { throw 7; }) == 7 && classify([] { throw Both(); }) == 2 && classify([] { throw "text"; }) == 3);
  CHECK(classify([] { static Both both; throw &both; }) == 1 && classify([] { throw nullptr; }) == -1);
  CHECK(classify([] { throw 1.0; }) == 4 && classify([] {}) == 0 && traced("lLlLlLlLlLlLlL"));
  for (int i = 0; i < 2; ++i) {
    try {
      try {
        throw Noisy('a');
      } catch (Noisy copy) {
        if (i == 0) continue;
        throw;
      }
    } catch (Noisy& same) {
      note('-');
    }
  }
  CHECK(traced("abBAabB-A"));
}
