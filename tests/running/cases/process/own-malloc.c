// The C library uses the program's allocator.
#include <assert.h>
#include <stdio.h>
#include <string.h>

static _Alignas(16) char heap[1 << 20];
static size_t used;

void* malloc(size_t size) { return heap + (used += (size + 15) & -16) - ((size + 15) & -16); }
void* calloc(size_t count, size_t size) { return malloc(count * size); }
void* realloc(void* old, size_t size) { return old ? memmove(malloc(size), old, size) : malloc(size); }
void free(void* block) { assert(!block || (size_t)((char*)block - heap) < sizeof heap); }

int main(void) {
  char* volatile copy = strdup("text");
  free(copy);
  fclose(fopen("/dev/null", "r"));
  assert(used > 100);
}
// SKIP-ENGINE: sanitized the sanitizer has the last word on malloc
