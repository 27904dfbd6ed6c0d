// g++ differs from gcc in which fields that hold nothing keep a struct out of the vector registers.
// TARGET: aarch64-linux-gnu
// WITH-GCC: inputs/empty-arrays.cpp
#include "inputs/empty-arrays.h"

int main() { return sum({1}, {2, 4}, {8}, {16}, {.value = 32}) != 63; }
