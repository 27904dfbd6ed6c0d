// With -fexceptions, pthread_exit unwinds C frames and runs their cleanups, innermost first.
// OPTIONS: -fexceptions -pthread
#include <assert.h>
#include <pthread.h>

static int order;

static void record(void* digit) { order = order * 10 + *(int*)digit; }

static void* run(void* result) {
  int outer __attribute__((cleanup(record))) = 2;
  int inner = 1;
  pthread_cleanup_push(record, &inner);
  pthread_exit(result);
  pthread_cleanup_pop(0);
}

int main(void) {
  pthread_t thread;
  assert(pthread_create(&thread, 0, run, 0) == 0 && pthread_join(thread, 0) == 0);
  assert(order == 12);
}
