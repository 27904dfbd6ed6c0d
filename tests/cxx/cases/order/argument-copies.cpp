// A class that is passed or assigned by value is read in its turn, not after the other operands.
#include <assert.h>

struct Triple {
  int a, b, c;
} shared;

Triple& fill(int value) { return shared = {value, value, value}; }
int sum(Triple x, Triple y) { return x.a + y.a; }
int operator<<(Triple x, int) { return x.a; }

struct Sink {
  int operator=(Triple x) { return x.a; }
} sink;
int operator+=(Sink&, Triple x) { return x.a; }

int main() {
  assert(sum(fill(1), fill(2)) == 3);
  assert((fill(3) << fill(4).a) == 3);
  assert(((fill(5), sink) += shared) == 4);
  assert(((fill(6), sink) = shared) == 5);
  Triple target;
  (fill(7), target) = Triple(shared);
  assert(target.a == 6);
}
