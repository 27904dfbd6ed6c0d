// Which temporaries an array keeps alive, and what keeps a temporary array alive.
#include <assert.h>

int alive;
struct Counted {
  Counted() { ++alive; }
  ~Counted() { --alive; }
};
struct Two {
  Counted both[2];
};
struct Holder {
  const Counted& held = Counted();
};

int main() {
  [[maybe_unused]] const Counted& dangling = *(Two().both + 1);
  assert(alive == 0);
  {
    [[maybe_unused]] const Counted& kept = Two().both[1];
    assert(alive == 2);
  }
  [[maybe_unused]] static Holder grid[3][5]{};
  assert(alive == 15);
}
