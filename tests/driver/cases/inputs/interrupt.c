// Preloaded into a tool. Before call number FAULT_AT that changes a file, it raises FAULT_SIGNAL, or if that is 0 makes
// the call find the disk full. NO_UNNAMED stands for a file system without O_TMPFILE, such as NFS.
#define _GNU_SOURCE
#include <errno.h>
#include <fcntl.h>
#include <signal.h>
#include <stdarg.h>
#include <stdlib.h>
#include <sys/syscall.h>
#include <unistd.h>

static _Atomic int calls;

static int is_full(void) {
  if (++calls != atoi(getenv("FAULT_AT"))) return 0;
  syscall(SYS_write, STDERR_FILENO, "reached\n", 8);
  const int number = atoi(getenv("FAULT_SIGNAL"));
  if (number) raise(number);
  errno = ENOSPC;
  return 1;
}

// A shell starts background jobs with this signal ignored.
__attribute__((constructor)) static void allow_interrupt(void) { signal(SIGINT, SIG_DFL); }

int open(const char* path, int flags, ...) {
  va_list rest;
  va_start(rest, flags);
  const int mode = va_arg(rest, int);
  va_end(rest);
  if ((flags & O_TMPFILE) == O_TMPFILE && getenv("NO_UNNAMED")) return errno = EOPNOTSUPP, -1;
  return syscall(SYS_openat, AT_FDCWD, path, flags, mode);
}

ssize_t write(int file, const void* bytes, size_t size) { return is_full() ? -1 : syscall(SYS_write, file, bytes, size); }

int linkat(int from_folder, const char* from, int to_folder, const char* to, int flags) {
  return is_full() ? -1 : syscall(SYS_linkat, from_folder, from, to_folder, to, flags);
}

int renameat2(int from_folder, const char* from, int to_folder, const char* to, unsigned flags) {
  return is_full() ? -1 : syscall(SYS_renameat2, from_folder, from, to_folder, to, flags);
}
