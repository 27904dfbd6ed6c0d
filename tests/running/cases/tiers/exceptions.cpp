// Exceptions pass through baseline code, optimized code, a loop that changed hands, and the C++ library.
#include <cassert>
#include <functional>
#include <stdexcept>
#include <string>
#include <thread>
#include <vector>

int alive = 0;

struct Counted {
  Counted() { ++alive; }
  ~Counted() { --alive; }
};

int fails_at(int i, int limit) {
  const Counted guard;
  if (i == limit) throw std::to_string(i);
  return i;
}

long sums_until_it_fails(int limit) {
  const Counted outer;
  std::vector<int> seen;
  for (int i = 0;; ++i) seen.push_back(fails_at(i, limit));
}

int retries() {
  const std::vector<int> items(1);
  for (int i = 6000;; --i) {
    try {
      return items.at(i) + 7;
    } catch (const std::out_of_range&) {
    }
  }
}

void check() {
  try {
    sums_until_it_fails(50000);
  } catch (const std::string& text) {
    assert(text == "50000" && alive == 0 && retries() == 7);
    return;
  }
  assert(false);
}

int main() {
  check();
  std::thread(check).join();
}
