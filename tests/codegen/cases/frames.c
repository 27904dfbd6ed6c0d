// Over-aligned locals and arguments, alloca and variable-length arrays around calls with stack arguments.
#include <stdint.h>
#include <string.h>

#include "check.h"

typedef struct { _Alignas(64) char bytes[200]; } Aligned;

static long ninth(long a, long b, long c, long d, long e, long f, long g, long h, long i) { return a + b + c + d + e + f + g + h == 36 ? i : -1; }
static int is_aligned(const void* pointer, unsigned alignment) { return (uintptr_t)pointer % alignment == 0; }
static int last_byte(int before, Aligned value) { return is_aligned(&value, 64) ? value.bytes[199] + value.bytes[0] + before : -1; }
static void* own_frame(void) { return __builtin_frame_address(0); }

int main(void) {
  _Alignas(256) char page[10] = "kept";
  Aligned value = {{[0] = 2, [199] = 5}};
  void* first = 0;
  for (int size = 1; size < 5000; size += 777) {
    char array[size];
    memset(array, 7, size);
    CHECK(ninth(1, 2, 3, 4, 5, 6, 7, 8, size) == size);
    CHECK(last_byte(1, value) == 8 && array[0] == 7 && array[size - 1] == 7);
    if (size == 1) first = array;
  }
  char* block = __builtin_alloca_with_align(100, 1024);
  memset(block, 9, 100);
  CHECK(is_aligned(block, 128) && is_aligned(page, 256) && first != 0);
  CHECK(ninth(1, 2, 3, 4, 5, 6, 7, 8, 9) == 9 && block[0] == 9 && block[99] == 9 && !strcmp(page, "kept"));
  CHECK(own_frame() != 0 && __builtin_return_address(0) != 0);
}
