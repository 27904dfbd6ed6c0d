// A field that holds nothing may keep a struct of floating-point numbers out of the vector registers.
// TARGET: aarch64-linux-gnu
// WITH-GCC: inputs/empty-arrays.c
#include "inputs/empty-arrays.h"

int main(void) {
  struct Flexible flexible = {2, 4};
  return sum((struct Empty){1}, flexible, (struct Nested){8}, (struct Other){16}, (union Hollow){.value = 32}) != 63;
}
