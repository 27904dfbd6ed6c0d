// Each call of missed() is dead if the optimizer knows what the comment above it says.
// MODE: ir
// OPTIONS: -O2 --opt-verify
// LACKS: @missed()
// LACKS: slot
#include <algorithm>
extern "C" void missed();

// Floating-point comparisons decide one another.
void orders(double a, double b) {
  if (a < b && b < a) missed();
  if (!(__builtin_isunordered(a, b) || a >= b || a < b)) missed();
}

// Members at different offsets are apart.
struct Stack {
  int size;
  int items[8];
};
void members(Stack* a, Stack* b, int index) {
  a->size = 1;
  b->items[index] = 2;
  if (a->size != 1) missed();
}

// So are restricted parameters, even as a loop steps through them.
void restricted(int* __restrict to, int* total, int* end) {
  *total = 1;
  while (to != end) *to++ = 2;
  if (*total != 1) missed();
}

// A choice between references leaves nothing in memory.
void choices(long a, const long* b) {
  if (std::max(a, 3L) < 3) a = std::max(std::min(a + 1, *b), 0L);
  if (std::max(1L, std::min(a, 7L)) == *b) __builtin_trap();
}

// A loop that only counts has a known result.
void counting() {
  int sum = 0;
  for (int i = 1; i <= 1000; ++i) sum += 3;
  if (sum != 3000) missed();
}
