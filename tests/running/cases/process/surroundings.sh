# The program's process shows no trace of the compiler, which ends with it.
source "$ROOT/tests/support/script.sh"

cat >look.c <<'END'
#include <malloc.h>
#include <stdio.h>
#include <stdlib.h>
#include <unistd.h>
static volatile int sink;
static void hot(void) { ++sink; }
int main(int count, char** words) {
  for (int i = 0; i < 10000; ++i) hot();
  printf("small heap: %d\n", mallinfo2().arena < 1 << 20);
  fflush(stdout);
  return system(words[1]) != 0;
}
END
look='ls /proc/$PPID/fd; grep -E "Threads|SigIgn|SigCgt" /proc/$PPID/status; ulimit -s'
quern cc look.c -o look
./look "$look" >built
quern run --jit-wait look.c -- "$look" >run
diff built run

# No page is writable and executable, at one address or at two.
quern run --jit-wait look.c -- 'cat /proc/$PPID/maps' >maps
lacks ' .wx. ' maps
has ' r-xs 00000000 .*quern-jit' maps
lacks ' rw-s 0[0-5][0-9a-f]{6} .*quern-jit' maps

# With --jit-log the compiler keeps standard error, so the pipe ends only when that process does.
cat >daemon.c <<'END'
#include <stdio.h>
#include <unistd.h>
static void late(void) { puts("outlived its parent"); }
static void (*volatile call)(void) = late;
int main(void) {
  const pid_t parent = getpid();
  if (fork() != 0) return 0;
  while (getppid() == parent) usleep(1000);
  call();
}
END
quern run --jit-log daemon.c 2>&1 | has 'outlived its parent'
