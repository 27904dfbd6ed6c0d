// Each thread has its own _Thread_local objects, and atomic updates from all of them are counted.
// OPTIONS: -pthread
#include "../../../lower/cases/check.h"

#include <pthread.h>
#include <stdatomic.h>

static _Thread_local int own = 5;
__thread char zeros[100];
static atomic_long updates;
static int legacy;

static void* work(void* unused) {
  static _Thread_local int calls;
  CHECK(own == 5 && zeros[99] == 0 && calls++ == 0);
  for (int i = 0; i < 10000; i++) {
    own++;
    updates += 2;
    __sync_fetch_and_add(&legacy, 1);
  }
  zeros[99] = 1;
  return (void*)(long)own;
}

int main(void) {
  pthread_t threads[3];
  own = 0;
  for (int i = 0; i < 3; i++) pthread_create(&threads[i], 0, work, 0);
  for (int i = 0; i < 3; i++) {
    void* result;
    pthread_join(threads[i], &result);
    CHECK(result == (void*)10005);
  }
  CHECK(own == 0 && atomic_load(&updates) == 60000 && legacy == 30000);
}
