// OPTIONS: -Wall -Wextra
struct Guard {
  Guard();
  ~Guard();
};
struct Fatal {
  [[noreturn]] ~Fatal();
  Fatal& operator<<(int);
};

struct Ordered : Guard {
  int first, second;
  Ordered() : Guard(), first(1), second(2) {}
  Ordered(int) : second(2), first(1) {}  // warning: 'Ordered::first' is initialized before
};

int quiet(int index, unsigned long size) {
  Guard guard;
  const int limit = 3;
  int captured;
  [&] { captured = limit; }();
  if (static_cast<unsigned long>(index) < size || limit < size) return captured;
  Fatal() << 1;
}
int throws(bool flag) { flag ? throw 1 : throw 2; }
const int& passes(const int& n) { return n; }
template <class T>
bool generic(T n, int unused_here) {
  if constexpr (sizeof n > 4) return unused_here;
  return n < 1u;
}
static bool registered = generic(1, 2);

const int& dangles(int n) { return n + 1; }                     // warning: refers to a temporary
bool compares(int index, unsigned size) { return index < size; }  // warning: counts as large
int falls(bool flag) {
  if (flag) return 1;
}  // warning: without returning a value
