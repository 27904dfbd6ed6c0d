// Memory that native code may have written is trusted, however the pointer got there and whatever it wrote.
// COMMAND: quern run --interpret $CASE
#define _GNU_SOURCE
#include <assert.h>
#include <netdb.h>
#include <pwd.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/stat.h>
#include <sys/uio.h>
#include <time.h>
#include <unistd.h>

static void read_every_byte_value(void) {
  int ends[2];
  assert(pipe(ends) == 0);
  for (int value = 0; value < 256; value++) {
    unsigned char sent[40], *received = malloc(40);
    memset(sent, value, sizeof sent);
    struct iovec piece = {received, 40};
    assert(write(ends[1], sent, 40) == 40 && readv(ends[0], &piece, 1) == 40);
    for (int i = 0; i < 40; i++) assert(received[i] == value);
    free(received);
  }
}

static void fill_many_rows(int value) {
  enum { kRows = 100, kWidth = 30 };
  int ends[2];
  unsigned char sent[kRows * kWidth];
  struct iovec rows[kRows];
  memset(sent, value, sizeof sent);
  for (int i = 0; i < kRows; i++) rows[i] = (struct iovec){malloc(kWidth), kWidth};
  assert(pipe(ends) == 0 && write(ends[1], sent, sizeof sent) == sizeof sent);
  assert(readv(ends[0], rows, kRows) == sizeof sent);
  for (int i = 0; i < kRows; i++) assert(((unsigned char *)rows[i].iov_base)[7] == value);
}

// The stream keeps the pointer, and writes through it after the program has made the bytes uninitialized again.
static void write_through_a_kept_pointer(void) {
  char *buffer = malloc(32), *garbage = malloc(32);
  FILE *stream = fmemopen(buffer, 32, "w");
  memcpy(buffer, garbage, 32);
  fputs("kept", stream);
  fflush(stream);
  assert(buffer[0] == 'k' && strlen(buffer) == 4);
  fclose(stream);
}

static void share_the_heap(void) {
  FILE *stream = fmemopen("a line that is longer than the buffer\n", 38, "r");
  size_t size = 2;
  char *line = malloc(size), *printed;
  assert(getline(&line, &size, stream) == 38 && line[0] == 'a' && line[37] == '\n');
  assert(asprintf(&printed, "%d", 42) == 2 && printed[1] == '2');
  free(line);
  free(printed);
  free(realpath(".", NULL));
  fclose(stream);
}

// In time that grows no faster than the block.
static void grow_and_shrink(void) {
  char *block = NULL;
  for (int size = 1; size <= 300000; size++) (block = realloc(block, size))[size - 1] = size;
  for (int size = 300000; size > 0; size--) assert((block = realloc(block, size))[size - 1] == (char)size);
  free(block);
}

int main(void) {
  grow_and_shrink();
  read_every_byte_value();
  fill_many_rows(0xf9);
  write_through_a_kept_pointer();
  share_the_heap();
  struct stat status;
  assert(stat(".", &status) == 0 && S_ISDIR(status.st_mode));
  struct tm parts;
  assert(gmtime_r(&(time_t){0}, &parts) && parts.tm_year == 70);
  int number, count;
  char word[8], *end;
  assert(sscanf("12 ab", "%d %s%n", &number, word, &count) == 2 && number == 12 && word[1] == 'b' && count == 5);
  assert(strtol("7x", &end, 10) == 7 && *end == 'x');
  struct passwd *user = getpwuid(0);
  assert(!user || user->pw_name[0]);
  char *mapped = mmap(NULL, 4096, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
  assert(mapped[4095] == 0 && environ[0] != mapped);
}
