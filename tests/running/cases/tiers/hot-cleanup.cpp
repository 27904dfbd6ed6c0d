// The loop that destroys a half-built array grows hot while an exception is on its way to a handler.
#include <cassert>

int live = 0;

struct Part {
  Part() {
    if (live == 7) throw 7;
    ++live;
  }
  ~Part() { --live; }
};

int build(bool other) {
  try {
    if (other) throw 1.5;
  } catch (double) {
    return 1;
  } catch (char) {
    return 3;
  }
  try {
    Part parts[] = {Part(), Part(), Part(), Part(), Part(), Part(), Part(), Part()};
  } catch (long) {
    return 2;
  } catch (int value) {
    return value;
  }
  return 0;
}

int main() {
  assert(build(false) == 7);
  assert(live == 0);
}
