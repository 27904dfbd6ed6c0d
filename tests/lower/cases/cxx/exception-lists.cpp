// An exception that a function's list does not allow calls the unexpected handler, after the function's cleanups.
// OPTIONS: -std=c++14
#include "../check.h"

namespace std {
void (*set_unexpected(void (*)()) noexcept)();
}

static int destroyed;
struct Local { ~Local() { ++destroyed; } };
static void allows(bool is_allowed) throw(int, const char*) {
  Local local;
  is_allowed ? throw 1 : throw 2.0;
}

int main() {
  std::set_unexpected([] { throw 10 * destroyed; });
  int total = 0;
  for (int i = 0; i < 2; ++i) {
    try {
      allows(i == 0);
    } catch (int n) {
      total += n;
    }
  }
  CHECK(total == 21);
}
