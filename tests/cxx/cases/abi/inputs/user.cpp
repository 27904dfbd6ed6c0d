#include "peer.h"

struct Side : virtual Root {};
struct Leaf : Side, Middle {
  Leaf* self() override { return this; }
};

bool is_caught(void (*callback)()) {
  bool unwound = false;
  try {
    call_and_fail(callback, unwound);
  } catch (Middle& failure) {
    return unwound && failure.middle == 2 && dynamic_cast<std::exception*>(&failure);
  }
  return false;
}

int main() {
  if (add({}, {10, 20}, 30, &Root::root, &Root::self).value != 61) return 1;
  if (count_all() != 3 || peer_count() != 6 || peer_name != "peer") return 2;
  Leaf leaf;
  Root& root = leaf;
  if (dynamic_cast<Side*>(root.self()) != &leaf) return 3;
  return is_caught([] {}) && is_caught([] { throw Failure(); }) ? 0 : 4;
}
