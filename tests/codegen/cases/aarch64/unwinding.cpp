// Unwinding restores both kinds of callee-saved register, through every shape of frame.
// TARGET: aarch64-linux-gnu
// OPTIONS: -mbranch-protection=standard
#include "../check.h"

#define OPAQUE __attribute__((noipa))

OPAQUE static long same(long x) { return x; }
OPAQUE static void keep(void*) {}
OPAQUE static void raise(long x) {
  if (x != 0) throw x;
}

// Keeps values of its own in those registers while the exception passes.
template <int size, int alignment, bool is_dynamic>
OPAQUE static double pass(long x) {
  alignas(alignment) char bytes[size];
  keep(is_dynamic ? __builtin_alloca(same(100)) : bytes);
  const double a = same(7), b = same(8), c = same(9);
  const long d = same(10), e = same(11);
  for (int trip = 0; trip < same(3); ++trip) raise(x * (a + b + c + d + e));
  return a * b + c;
}

constexpr double (*kFunctions[])(long) = {pass<1, 1, false>, pass<70001, 8, false>, pass<16, 256, false>, pass<1, 1, true>};

OPAQUE static void* caller() { return __builtin_return_address(0); }

int main() {
  static void* const places[] = {&&start, &&end};
  goto* places[same(0)];
start:
  for (const auto function : kFunctions) {
    const double x = same(1), y = same(2);
    const long z = same(3);
    long total = 0;
    for (int trip = 0; trip < same(4); ++trip) {
      try {
        function(1);
      } catch (long thrown) {
        total += thrown * x + y + z;
      }
    }
    CHECK(total == 200 && function(0) == 65);
  }
end:
  CHECK((unsigned long)caller() >> 48 == 0);
}
