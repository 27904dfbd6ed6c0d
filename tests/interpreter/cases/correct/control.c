// Signals, jumps, threads and coroutines, all of which leave or enter the interpreter's loop from outside.
// COMMAND: quern run --interpret $CASE
#include <assert.h>
#include <pthread.h>
#include <setjmp.h>
#include <signal.h>
#include <stdarg.h>
#include <stdatomic.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/time.h>
#include <sys/wait.h>
#include <ucontext.h>
#include <unistd.h>

static jmp_buf out_of_sort;
static sigjmp_buf out_of_handler;
static volatile sig_atomic_t ticks;
static atomic_int total, cleaned;
static _Thread_local int own = 5;
static ucontext_t outer, inner;

static int give_up(const void *a, const void *b) { longjmp(out_of_sort, 3); }

static int through_memory(int number) {
  int array[2] = {number, 1};
  return array[0] + array[1];
}

static void tick(int number) { ticks = through_memory(ticks); }
static void escape(int number) { siglongjmp(out_of_handler, 1); }
static void clean(void *unused) { cleaned++; }

static void *work(void *unused) {
  for (int i = 0; i < 1000; i++) {
    free(malloc(i));
    total += own++ - i;
  }
  pthread_cleanup_push(clean, NULL);
  pthread_exit(&total);
  pthread_cleanup_pop(0);
}

static void count_up(void) {
  for (int steps[1] = {0}; steps[0] < 3; steps[0]++) {
    total = steps[0];
    swapcontext(&inner, &outer);
  }
}

static void print(char *to, const char *format, ...) {
  va_list list;
  va_start(list, format);
  vsprintf(to, format, list);
  va_end(list);
}

int main(void) {
  for (volatile int round = 0; round < 2000; round++) {
    int numbers[2] = {0};
    if (setjmp(out_of_sort) != 3) qsort(numbers, 2, sizeof *numbers, give_up);
  }
  signal(SIGUSR1, escape);
  if (!sigsetjmp(out_of_handler, 1)) raise(SIGUSR1), abort();

  signal(SIGALRM, tick);
  setitimer(ITIMER_REAL, &(struct itimerval){{0, 500}, {0, 500}}, NULL);
  while (ticks < 20) assert(through_memory(1) == 2);
  setitimer(ITIMER_REAL, &(struct itimerval){0}, NULL);

  pthread_t threads[4];
  for (int i = 0; i < 4; i++) pthread_create(&threads[i], NULL, work, NULL);
  for (int i = 0; i < 4; i++) {
    void *result;
    assert(pthread_join(threads[i], &result) == 0 && result == &total);
  }
  assert(total == 20000 && cleaned == 4 && own == 5);

  getcontext(&inner);
  inner.uc_stack = (stack_t){.ss_sp = malloc(1 << 16), .ss_size = 1 << 16};
  inner.uc_link = &outer;
  makecontext(&inner, count_up, 0);
  for (int step = 0; step < 4; step++) assert(swapcontext(&outer, &inner) == 0 && total == (step < 3 ? step : 2));

  char text[80];
  print(text, "%d %d %d %d %d %s %.1f %.1Lf %d", 1, 2, 3, 4, 5, "six", 7.0, 8.0L, 9);
  assert(strcmp(text, "1 2 3 4 5 six 7.0 8.0 9") == 0);

  int status;
  if (vfork() == 0) _exit(through_memory(6));
  return wait(&status) < 0 || WEXITSTATUS(status) != 7;
}
