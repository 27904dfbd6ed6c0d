// Loops whose stores or whole bodies move to their ends, and copies of a label.
#define CHECK(x) if (!(x)) return __LINE__
#define OPAQUE __attribute__((noipa))

int total;
static unsigned seed;
OPAQUE void add_up(int* items, int count) {
  for (int i = 0; i < count; ++i) total += items[i];
}
OPAQUE void scramble(int count) {
  for (int i = 0; i < count; ++i) seed = seed * 5 + 1;
}
OPAQUE long count_down(int from, int to, long step) {
  long sum = 7;
  for (int i = from; i > to; --i) sum += step;
  return sum;
}
OPAQUE int mix(const int* items, int last) {
  int result = 0;
  for (int i = 0; i <= last; ++i) result = result ^ (i + 1) ^ items[i];
  return result;
}
struct Point { float x, y, z; };
OPAQUE float step_over_members(struct Point* a, struct Point* b, int axis) {
  a->y = 1;
  (&b->x)[axis] = 2;
  return a->y;
}
static inline void* here(void) {
place:
  return &&place;
}
OPAQUE void* first_place(void) { return here(); }

int main(void) {
  int items[40];
  for (int i = 0; i < 40; ++i) items[i] = i * i;
  add_up(items, 4);
  CHECK(total == 14);
  add_up(&total, 1);
  CHECK(total == 28);
  scramble(0);
  CHECK(seed == 0);
  scramble(3);
  CHECK(seed == 31);
  CHECK(count_down(5, 5, 2) == 7 && count_down(5, 4, 2) == 9 && count_down(1000, -1000, -3) == 7 - 6000);
  for (volatile int last = -1, expected = 0; last < 39;) {
    CHECK(mix(items, last) == expected);
    ++last;
    expected ^= (last + 1) ^ items[last];
  }
  struct Point point;
  CHECK(step_over_members(&point, &point, 1) == 2);
  CHECK(first_place() && here());
}
