// Atomics of each kind of type that is moved as its bits.
// LEVELS: -O0
#include <atomic>

#include "check.h"

enum Plain { kFirst, kSecond };
enum class Scoped : char { kFirst, kSecond };
struct alignas(8) Pair {
  int a, b;
  bool operator==(Pair other) const { return a == other.a && b == other.b; }
};

template <class T>
bool works(T first, T second) {
  std::atomic<T> value{first};
  T expected = second;
  if (value.compare_exchange_strong(expected, second) || !(expected == first)) return false;
  if (!value.compare_exchange_strong(expected, second) || !(value.exchange(first) == second)) return false;
  value.store(second);
  return value.load() == second;
}

int main() {
  int cells[2];
  CHECK(works(kFirst, kSecond) && works(Scoped::kFirst, Scoped::kSecond) && works(false, true));
  CHECK(works(cells, cells + 1) && works(1.5, 2.5) && works(Pair{1, 2}, Pair{3, 4}));
}
