typedef int Lanes __attribute__((vector_size(16)));
struct Large { long words[5]; };
struct Mixed { float real; unsigned low : 3, high : 9; };

static int started;
static _Atomic int counter;
const char *const names[] = {"first", &"second"[1]};
extern int missing(void) __attribute__((weak));

__attribute__((constructor(200))) static void start(void) { started = 1; }
static long last_word(struct Large large) { return large.words[4]; }
long final_word(struct Large) __attribute__((alias("last_word")));
static struct Mixed mix(int number) { return (struct Mixed){number / 2.0f, number, number * 3}; }

long survey(int count, ...) {
  static const void *const labels[] = {&&even, &&odd};
  __builtin_va_list list;
  __builtin_va_start(list, count);
  long sum = started + names[1][0] + (missing != 0);
  int taken[count];
  for (int i = 0; i < count; i++) {
    taken[i] = __builtin_va_arg(list, int);
    goto *labels[taken[i] & 1];
  odd:
    counter += taken[i];
  even:
    switch (taken[i]) {
    case 1: sum += final_word((struct Large){{[4] = 1000}}); break;
    case 2 ... 5: sum += mix(taken[i]).high; break;
    default: return -1;
    }
  }
  __builtin_va_end(list);
  __asm__("" : "+r"(sum));
  Lanes lanes = (Lanes){1, 2, 3, count} * count;
  return sum + counter + lanes[3] + (long)(((__int128)sum << 70) >> 69) + (long)(count * 1.5L);
}
