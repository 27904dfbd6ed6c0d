// Each warning here has a twin that must stay silent.
// OPTIONS: -Wall -Wextra -Wunreachable-code -Wformat-security
#include <stdio.h>
#include <stdlib.h>

struct pair { int first, second; };
void work(int);

void labels(int n) {
idle:  // warning: unused label 'idle'
  if (n) goto wanted;
excused: __attribute__((unused));
wanted:;
}

int only_set(int changed, int* target) {  // warning: parameter 'changed' is set but never read
  int count;         // warning: variable 'count' is set but never read
  struct pair pair;  // warning: variable 'pair' is set
  int cells[2], measured, chained, *pointer = target;
  volatile int device;
  changed = 1;
  count = 1;
  count = 2;
  pair.first = 1;
  cells[0] = 1;
  measured = 1;
  pointer[0] = chained = 2;
  device = 1;
  return cells[0] + sizeof measured + chained;
}

void falls(int n) {
  switch (n) {
    work(0);  // warning: before the first case
  case 0:
  case 1: work(1);
  case 2: work(2);  // warning: falls through
    __attribute__((fallthrough));
  case 3: work(3);
    [[fallthrough]];
  case 4: work(4);
    // Falls through.
  case 5: abort();
  case 6:
    if (n) break;
  case 7: work(7);  // warning: falls through
  default: break;
    {
      int shared;
    case 8: work(8);
    case 9: work(shared = 9);
    }
  }
}

int dead(int n) {
  if (n > 5) {
    exit(1);
    work(1);  // warning: can never run
  }
  if (n > 4) {
    if (n > 3) return 1;
    else return 2;
    work(2);  // warning: can never run
  }
  if (0) work(3);
  for (;;)
    if (n++) break;
  if (n) goto out;
  for (;;) work(4);
  work(5);  // warning: can never run
out:
  abort();
  return 0;
}

int sums(const int* items, int count) {
  int sum, previous, steps = 0;
  for (int i = 0; i < count; ++i) sum += items[i];  // warning: 'sum' is read before
  for (int i = 0; i < count; ++i) {
    if (i > 0) steps += items[i] > previous;
    previous = items[i];
  }
  return sum + steps;
}

void say(int level, const char* format, ...) __attribute__((format(printf, 2, 3)));
void say_list(const char* format, va_list list) __attribute__((format(printf, 1, 0)));
void say_time(const char* format, ...) __attribute__((format(strftime, 1, 0)));
void formats(size_t size, char* text, va_list list) {
  static const char fixed[] = "fixed";
  say(1, "%zu %m %s", size, text);
  say(1, "%d", size);  // warning: has type 'size_t' {aka 'unsigned long'}
  say(1, "%y", size);  // warning: '%y' is not a conversion
  say(1, text);        // warning: not a literal
  say(1, fixed);
  say_list("%d", list);
  say_time("%y");
}
