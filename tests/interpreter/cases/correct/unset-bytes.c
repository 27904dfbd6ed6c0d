// Uninitialized bits may be copied, passed and masked away.
// COMMAND: quern run --interpret $CASE && quern run --interpret -O2 $CASE
#include <assert.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

struct padded { char letter; long number; };
struct bits { unsigned a : 1, b : 6; signed c : 12; unsigned long d : 40; };
union either { char letter; long double real; };

static struct padded pass(struct padded value) { return value; }

static void swap_bytes(void *first, void *second, size_t size) {
  for (char *a = first, *b = second; size--; a++, b++) {
    char kept = *a;
    *a = *b;
    *b = kept;
  }
}

int main(void) {
  struct padded one, two;
  one.letter = 'a';
  two = pass(one);
  swap_bytes(&one, &two, sizeof one);
  assert(one.letter == 'a' && two.letter == 'a' && memcmp(&one, &two, 1) == 0);
  memcpy(&two, &one, sizeof one);
  assert(memcmp(&one, &two, sizeof one) == 0);

  struct bits *bits = malloc(sizeof *bits), local;
  for (unsigned value = 0; value < 64; value++) {
    bits->b = value;
    local = *bits;
    local.c = -5;
    assert(local.b == value && local.c < 0);
  }
  for (int mask = 1; mask < 256; mask++) {
    unsigned char *byte = malloc(1);
    *byte |= mask;
    assert((*byte & mask) == mask && *byte != 0);
    *byte &= ~mask;
    assert(!(*byte & mask));
    free(byte);
  }

  union either first, second;
  first.letter = 'x';
  second = first;
  assert(second.letter == 'x');
  FILE *sink = tmpfile();
  return fwrite(&one, sizeof one, 1, sink) != 1;
}
