// A function's first call may come from anywhere, and leaves the caller's state alone.
// OPTIONS: -pthread
#include <assert.h>
#include <errno.h>
#include <pthread.h>
#include <signal.h>
#include <stdarg.h>
#include <stdlib.h>
#include <sys/time.h>
#include <sys/wait.h>
#include <unistd.h>

// Called through pointers, so that none is compiled with its caller.
#define LATE(type, name, ...) \
  static type name##_code(__VA_ARGS__); \
  static type (*volatile name)(__VA_ARGS__) = name##_code; \
  static type name##_code(__VA_ARGS__)

LATE(double, sum, int count, ...) {
  va_list list;
  va_start(list, count);
  double total = errno;
  while (count-- > 0) total += va_arg(list, long) * va_arg(list, double);
  va_end(list);
  return total;
}

static volatile sig_atomic_t signalled;
LATE(void, on_alarm, int number) { signalled = number; }
LATE(long, raced, long x) { return x + 1; }
LATE(int, in_child, void) { return 5; }
LATE(int, in_both, void) { return 6; }

static pthread_barrier_t start;
static void* race(void* number) {
  pthread_barrier_wait(&start);
  long total = 0;
  for (int i = 0; i < 100000; ++i) total = raced(total);
  return (char*)number + total;
}

int main(void) {
  errno = 100;
  assert(sum(9, 1L, 1., 1L, 2., 1L, 3., 1L, 4., 1L, 5., 1L, 6., 1L, 7., 1L, 8., 2L, 9.) == 154);

  // There is no child but the program's own.
  assert(wait(NULL) == -1 && errno == ECHILD);
  if (fork() == 0) {
    closefrom(0);
    _exit(in_child() + in_both());
  }
  int status;
  assert(in_both() == 6 && wait(&status) > 0 && WEXITSTATUS(status) == 11);

  pthread_attr_t small;
  pthread_attr_init(&small);
  // A sanitizer makes the frames of the interpreter larger.
  if (!getenv("QUERN_SANITIZERS")) pthread_attr_setstacksize(&small, sysconf(_SC_THREAD_STACK_MIN));
  pthread_barrier_init(&start, NULL, 4);
  pthread_t threads[4];
  for (long i = 0; i < 4; ++i) pthread_create(&threads[i], &small, race, (void*)i);
  for (long i = 0; i < 4; ++i) {
    void* result;
    assert(pthread_join(threads[i], &result) == 0 && (long)result == 100000 + i);
  }

  // The signal most likely interrupts malloc.
  signal(SIGALRM, on_alarm);
  setitimer(ITIMER_REAL, &(struct itimerval){.it_value.tv_usec = 2000}, NULL);
  while (!signalled) {
    void* volatile block = malloc(5000);
    free(block);
  }
}
