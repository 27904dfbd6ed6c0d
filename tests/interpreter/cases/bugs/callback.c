// COMMAND: ../inputs/each-bug callback.c 2
#include "../inputs/bug.h"
#include <pthread.h>

static int offset;

static int compare(const void *a, const void *b) { return ((const int *)a)[offset] - *(const int *)b; }

static void *work(void *number) { return (void *)(long)*(int *)number; }

int main(int argc, char **argv) {
  int numbers[2] = {2, 1}, *shared = calloc(1, sizeof *shared);
  offset = BUG(1) ? 2 : 0;
  qsort(numbers, 2, sizeof *numbers, compare);
  if (BUG(2)) free(shared);
  pthread_t thread;
  pthread_create(&thread, NULL, work, shared);
  return pthread_join(thread, NULL);
}
