// measure COMMAND... [';' COMMAND...]  runs the commands one after another and prints their total wall time and CPU
// time in seconds, and their largest resident size in bytes, as the last line of standard error.
//
// It is a small program of its own because a child starts with its parent's resident size as its peak. Processes that
// a command leaves running (mold does, to hide its exit) count towards CPU time and memory, but not wall time.
#include <spawn.h>
#include <stdio.h>
#include <string.h>
#include <sys/prctl.h>
#include <sys/resource.h>
#include <sys/wait.h>
#include <time.h>

extern char** environ;

static double now(void) {
  struct timespec time;
  clock_gettime(CLOCK_MONOTONIC, &time);
  return time.tv_sec + time.tv_nsec * 1e-9;
}

static double seconds(struct timeval time) { return time.tv_sec + time.tv_usec * 1e-6; }

int main(int count, char** words) {
  prctl(PR_SET_CHILD_SUBREAPER, 1);
  double wall = 0;
  for (int first = 1, end; first < count; first = end + 1) {
    for (end = first; end < count && strcmp(words[end], ";") != 0;) ++end;
    words[end] = NULL;
    pid_t child;
    int status;
    double start = now();
    if (posix_spawnp(&child, words[first], NULL, NULL, words + first, environ) != 0) return 127;
    if (waitpid(child, &status, 0) < 0 || status != 0) return 1;
    wall += now() - start;
    while (wait(NULL) > 0) continue;
  }
  struct rusage usage;
  getrusage(RUSAGE_CHILDREN, &usage);
  fprintf(stderr, "\n%f %f %ld\n", wall, seconds(usage.ru_utime) + seconds(usage.ru_stime), usage.ru_maxrss * 1024);
  return 0;
}
