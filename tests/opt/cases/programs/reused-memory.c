// Each store gives allocated memory a new type, so stores of different types must keep their order in a vector loop.
// LEVELS: -O2 -O3
#include <stdlib.h>

#define OPAQUE __attribute__((noipa))

OPAQUE static void write_both(int* ints, float* floats, int count) {
  for (int i = 0; i < count; i++) {
    ints[i] = 1;
    floats[i] = 2;
  }
}

OPAQUE static void write_then_read(float* floats, const int* ints, int* copies, int count) {
  for (int i = 0; i < count; i++) {
    floats[i] = 2;
    copies[i] = ints[i];
  }
}

int main(void) {
  int* memory = calloc(64, sizeof(int));
  write_both(memory, (float*)memory + 1, 20);
  for (int i = 0; i < 20; i++) {
    if (memory[i] != 1) return 1;
  }
  write_then_read((float*)memory, memory + 1, memory + 32, 16);
  for (int i = 0; i < 16; i++) {
    if (memory[32 + i] != 1) return 2;
  }
  free(memory);
}
