// A local constexpr reference is bound to what its initializer gave at compile time.
#include <assert.h>

int early, late;
struct Large {
  char bytes[100];
} large;
constexpr int& pick() { return __builtin_is_constant_evaluated() ? early : late; }
int one() { return 1; }

int main() {
  constexpr int& chosen = pick();
  constexpr char& inside = large.bytes[7];
  constexpr Large& whole = large;
  constexpr int (&function)() = one;
  constexpr const char (&text)[3] = "ab";
  static constexpr int fixed = 5;
  constexpr const int& alias = fixed;
  assert(&chosen == &early && [&] { return &chosen; }() == &early && &pick() == &late);
  assert(&inside == whole.bytes + 7 && function() == 1 && text[1] == 'b' && &alias == &fixed);
}
