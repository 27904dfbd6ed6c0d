// Little thread-local data. The next case has more than Quern's own block has room for.
// OPTIONS: -pthread
#include <assert.h>
#include <pthread.h>

#ifndef SIZE
#define SIZE 16
#endif

static int target;
static __thread int* pointer = &target;
__thread long counter = 3;
static __thread char zeros[SIZE];

static void step(int i) { counter += 1 + zeros[i % SIZE]; }

static void* work(void* others) {
  assert(pointer == &target && &counter != others);
  for (int i = 0; i < 30000; ++i) step(i);
  assert(counter == 30003);
  zeros[1] = 1, pointer = 0;
  return 0;
}

int main(void) {
  work(0);
  pthread_t threads[3];
  for (int i = 0; i < 3; ++i) pthread_create(&threads[i], 0, work, &counter);
  for (int i = 0; i < 3; ++i) pthread_join(threads[i], 0);
}
