// Each probe() stops the debugger at the same state of the source, whatever the level.
#include <string.h>

__attribute__((noinline)) void probe(void) { __asm__ volatile("" ::: "memory"); }
__attribute__((noinline)) void fill(int* place, int value) { __asm__ volatile("" ::: "memory"); *place = value; }
volatile int sink;

struct Pair { int low; long high; };

static int square(int n) {
  int result = n * n;
  probe();  // square
  return result + n;
}

static int sum_of_squares(int a, int b) {
  int first = square(a);  // first
  int second = square(b);
  probe();
  return first + second;
}

__attribute__((noinline)) int loops(const int* values, int count) {
  long total = 0;
  for (int i = 0; i < count; ++i) {
    int value = values[i];
    probe();  // loop
    if (value & 1) total += value; else total -= i;
    probe();
  }
  for (int round = 0; round < 3; ++round) {
    int previous = total;
    total = total * 3 + round;
    probe();
    sink = previous;
  }
  return total;
}

__attribute__((noinline)) int branches(int choice, double scale) {
  int state = 0;
  const char* word = "none";
  if (choice > 2) state = 1, word = "many";
  probe();
  if (state) probe(); else sink = 1;
  switch (choice) {
  case 1: state = 10; break;
  case 3: state += 20; probe(); break;
  default: scale *= 2;
  }
  probe();
  return state + scale + strlen(word);
}

__attribute__((noinline)) long aggregates(struct Pair given, int length) {
  struct Pair copy = given;
  int escaped = 1, row[length];
  copy.low += 2;
  fill(&escaped, 7);
  for (int i = 0; i < length; ++i) fill(&row[i], i);
  probe();  // aggregates
  { int inner[4] = {1, 2, 3, 4}; fill(inner, 9); probe(); }
  { int other[4] = {5, 6, 7, 8}; fill(other, 0); probe(); }
  escaped = 8;
  sink = 2;
  escaped = 9;
  probe();
  return copy.low + copy.high + escaped + row[1];
}

__attribute__((noinline)) int crowded(int a, int b, int c, int d, int e, int f, int g, int h) {
  int p = a * b, q = c * d, r = e * f, s = g * h;
  if (a == 0) return 0;
  probe();
  p += q;
  probe();
  return a + b + c + d + e + f + g + h + p + q + r + s;
}

int main(int count, char** words) {
  const int values[] = {3, 4, 5, 8};
  sink = sum_of_squares(count + 2, count + 3);  // main
  sink = loops(values, count + 3);
  for (int choice = 0; choice < 4; ++choice) sink = branches(choice * count, 1.5 * count);
  sink = aggregates((struct Pair){count, 40}, count + 2);
  sink = crowded(count, count + 1, count + 2, count + 3, count + 4, count + 5, count + 6, count + 7);
  return words[0] == 0;
}
