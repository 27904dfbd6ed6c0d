// OPTIONS: -Wall -Wextra
#include <stddef.h>

namespace {
void forgotten() {}  // warning: never used
int idle;            // warning: unused variable 'idle'
void called() {}
int counter;
struct Key {};
bool operator<(Key, Key) { return false; }
int only_measured() { return 0; }
int only_in_a_template() { return 0; }
}  // namespace

namespace app {
static void lost() {}  // warning: never used
void exported() {}
}  // namespace app

template <class T>
bool is_less(T a) {
  return a < a || only_in_a_template();
}

int statements(int n, volatile int port) {
  called;  // warning: result of 'called'
  n;       // warning: result of 'n'
  -n;      // warning: result of '-'
  port;
  (void)n;
  called();
  return counter + is_less(Key()) + sizeof only_measured();
}

int initializers() {
  int next = next + 1;  // warning: 'next' is read before
  int excused = excused;
  void* self = &self;
  size_t size = sizeof size;
  return next + excused + !self + size;
}

int comparisons(const int limit, int n, size_t size) {
  const int small = 3;
  int count = limit < size;  // warning: counts as large
  count += n * 2 < size;     // warning: counts as large
  count += small * 2 < size;
  return count + ((n & 7) * 2 < size);
}

const char* results(const char* text, bool is_local) {
  char buffer[4] = "abc";
  static char kept[4];
  if (is_local) return buffer + 1;  // warning: refers to 'buffer'
  return *text ? text + 1 : kept + 1;
}
