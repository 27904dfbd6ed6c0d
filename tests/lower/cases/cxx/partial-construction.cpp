// An exception destroys exactly the parts that were finished, and frees the storage of `new`.
#include "inputs/trace.h"

static char next;
struct Counted : Noisy {
  Counted() : Noisy(next++) {}
  static void* operator new(unsigned long size) { return note('['), ::operator new(size); }
  static void* operator new[](unsigned long size) { return note('['), ::operator new(size); }
  static void* operator new(unsigned long size, char mark) { return note(mark), ::operator new(size); }
  static void operator delete(void* p) { note(']'), ::operator delete(p); }
  static void operator delete[](void* p, unsigned long size) { note('0' + size % 8), ::operator delete(p); }
  static void operator delete(void* p, char mark) { note(mark), ::operator delete(p); }
};
struct Aggregate { Noisy a, b[2], c; };
struct Shared { Noisy v{'v'}; };
struct Derived : Noisy, virtual Shared {
  Noisy m = 'm';
  Derived() try : Noisy('b') { Noisy body('z'); } catch (...) { note('!'); }
  Derived(int) : Derived() { Noisy late('l'); }
};
struct Row { Noisy cells[2]; };

int main() {
  FAILS_AT('d', Aggregate all{'a', {'b', 'c'}, 'd'});
  CHECK(traced("abcCBA"));
  FAILS_AT('m', Derived d);
  CHECK(traced("vbBV!"));
  FAILS_AT('l', Derived d(1));
  CHECK(traced("vbmzZMBV"));
  FAILS_AT('d', next = 'a'; Counted grid[2][2]);
  CHECK(traced("abcCBA"));
  int count = 3;
  FAILS_AT('c', next = 'a'; new Counted[count]);
  CHECK(traced("[abBA3"));
  FAILS_AT('a', next = 'a'; new ('*') Counted);
  CHECK(traced("**"));
  next = 'a';
  delete[] new Counted[count][2];
  CHECK(traced("[abcdefFEDCBA6"));
  Row row{{'a', 'm'}};
  FAILS_AT('n', Row copy = row);
  CHECK(traced("ambB"));
  Noisy* survivor = nullptr;
  FAILS_AT('f', (survivor = new Noisy(Noisy('t').name - 1), Noisy('f')));
  delete survivor;
  CHECK(traced("tsTS"));
}
