// A store of the value that was loaded is not redundant if the memory has held another type in between.
// LEVELS: -O2
#include <stdlib.h>

__attribute__((noipa)) static void borrow(int* whole, float* real) {
  int saved = *whole;
  *real = 1;
  *whole = saved;
}

int main(void) {
  int* memory = malloc(sizeof(int));
  *memory = 5;
  borrow(memory, (float*)memory);
  int found = *memory;
  free(memory);
  return found != 5;
}
