// A function has one address, whichever code takes it, and all code sees the same variables.
// WITH: inputs/other.c
#include <assert.h>

typedef int Function(int);

int shared(int x) { return x + 1; }
static int own(int x) { return x + 2; }
int other_name(int) __attribute__((alias("shared")));
__attribute__((weak)) int replaced(int x) { return -x; }
__attribute__((weak)) int absent(int);
Function* shared_elsewhere(void);

static int chosen(int x) { return x * 2; }
static Function* choose(void) { return chosen; }
int indirect(int) __attribute__((ifunc("choose")));

static Function* const table[] = {shared, own};
static int written_elsewhere, read_elsewhere;
__attribute__((noinline)) static void write_it(int x) { written_elsewhere = x; }
__attribute__((noinline)) static int read_it(void) { return read_elsewhere; }
void (*volatile writer)(int) = write_it;
int (*volatile reader)(void) = read_it;

static Function* pick(int i) { return i & 1 ? own : shared; }

int main(void) {
  Function* volatile first[] = {shared, own};
  for (int i = 0; i < 30000; ++i) {
    assert(pick(i) == first[i & 1] && table[i & 1] == first[i & 1] && pick(i)(i) == i + 1 + (i & 1));
    assert(shared_elsewhere() == first[0] && other_name(i) == i + 1);
    assert(replaced(i) == i && !absent && indirect(i) == 2 * i);
    writer(i);
    read_elsewhere = i;
    assert(written_elsewhere == i && reader() == i);
  }
}
