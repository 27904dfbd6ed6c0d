// Loops that optimized code takes over in mid-run. Each result depends on state that the baseline's frame holds.
#include <assert.h>
#include <setjmp.h>
#include <stdarg.h>
#include <string.h>

enum { kRounds = 20000 };

struct Pair { long a, b; };
struct Large { long items[9]; };

static int hidden[4];
static int* hidden_address(void) { return hidden; }
static void bump(int* counter) { ++*counter; }

static long nested(void) {
  long sum = 0;
  for (int i = 0; i < 5; ++i) {
    int row[3] = {i, i + 1, i + 2};
    for (int j = 0; j < 4; ++j) {
      for (int k = 0; k < kRounds; ++k) sum += row[k % 3] * j;
      if (j == 2) continue;
      sum += j;
    }
  }
  return sum;
}

// The pointers were made before the hand-over, and lead to objects that the loop also names.
static int aliased(void) {
  int local = 0, array[100] = {0};
  int *to_local = &local, *to_array = array + 7, *to_static = hidden_address();
  for (int i = 0; i < kRounds; ++i) {
    local += 1, *to_local += 2, bump(to_local);
    array[7] += 1, *to_array += array[7] & 1;
    hidden[0] += 1, *to_static += hidden[0] & 1;
  }
  return local + array[7] + hidden[0];
}

static struct Pair in_registers(struct Large by_value) {
  for (int i = 0; i < kRounds; ++i) by_value.items[i % 9] += 1;
  return (struct Pair){by_value.items[0], by_value.items[8]};
}

static struct Large in_memory(long double step) {
  long double sum = 0;
  __int128 wide = 1;
  for (int i = 0; i < kRounds; ++i) sum += step, wide += (__int128)1 << 64;
  return (struct Large){{[0] = sum, [8] = wide >> 64}};
}

// The left operand is worked out before the loop, and used after it.
static long within_expression(long x) {
  return x * 3 + (x > 0 ? ({ long n = 0; while (n < kRounds) ++n; n; }) : 1);
}

static long variable_length(int n) {
  long sum = 0;
  for (int round = 0; round < 3; ++round) {
    int items[n];
    for (int i = 0; i < n; ++i) items[i] = i & 1;
    for (int i = 0; i < n; ++i) bump(&items[i]), sum += items[i];
  }
  return sum;
}

static long variadic(int count, ...) {
  long sum = 0;
  va_list list;
  for (int i = 0; i < kRounds; ++i) {
    va_start(list, count);
    sum += va_arg(list, int);
    va_end(list);
  }
  va_start(list, count);
  for (int i = 0; i < kRounds; ++i) sum += i % (kRounds / count) == 0 ? va_arg(list, int) : 0;
  va_end(list);
  return sum;
}

static int jumped_back(void) {
  jmp_buf place;
  volatile int rounds = 0;
  if (setjmp(place)) return rounds;
  while (++rounds < kRounds) continue;
  longjmp(place, 1);
}

// The labels are stored before the hand-over, and by an earlier call.
static long threaded(void** code) {
  static const int offsets[] = {&&add - &&add, &&test - &&add};
  long total = 0;
  if (!code[0]) code[0] = &&add, code[1] = &&add + offsets[1], code[2] = &&done;
  void** next = code;
  goto **next++;
add:
  total += 2;
  goto **next++;
test:
  if (total < kRounds) next = code;
  goto **next++;
done:
  return total;
}

static int into_the_middle(int n) {
  int count = 0;
  switch (n % 2) {
  case 0: do { ++count;
  case 1:      ++count; } while ((n -= 2) > 0);
  }
  return count;
}

int main(void) {
  assert(nested() == 1799990);
  assert(aliased() == 8 * kRounds);
  struct Pair pair = in_registers((struct Large){{1, [8] = 2}});
  assert(pair.a == 2224 && pair.b == 2224);
  struct Large large = in_memory(0.5L);
  assert(large.items[0] == kRounds / 2 && large.items[8] == kRounds);
  assert(within_expression(5) == 15 + kRounds);
  assert(variable_length(kRounds) == 9 * kRounds / 2);
  assert(variadic(2, 3, 4) == 3 * kRounds + 7);
  assert(jumped_back() == kRounds);
  void* code[3] = {0};
  for (int i = 0; i < 3; ++i) assert(threaded(code) == kRounds);
  assert(into_the_middle(kRounds + 1) == kRounds + 1);
}
