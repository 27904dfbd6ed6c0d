struct Point { int x, y; unsigned flag : 1; int small : 5; };
typedef struct { double ratio; const char* name; } Named;
struct Large { long words[8]; };
enum Color { Red, Green = 5, Blue = -1 };

struct Point origin = {1, 2, 1, -3};
static _Thread_local int per_thread = 8;

static inline __attribute__((always_inline)) int twice(int n) {
  int doubled = 2 * n;
  return doubled;
}

__attribute__((noinline)) int leaf(struct Large large, Named named, enum Color color) {
  static int calls = 4;
  int value = twice(large.words[7]);
  _Alignas(64) int grid[2][2] = {{1, 2}, {3, 4}};
  for (int i = 0; i < 2; ++i) {
    int value = 100 + i;
    calls += value;  // inner
  }
  __asm__("nop");
  return value + grid[1][1] + named.ratio + color + per_thread++;  // outer
}

int main(void) {
  struct Large large = {{[7] = 21}};
  int result = leaf(large, (Named){0.5, "half"}, Green);  // call
  return result != 59;
}
