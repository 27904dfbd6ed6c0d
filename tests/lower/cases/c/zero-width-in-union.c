// gcc passes this union in an integer register, and the struct in a vector register.
// WITH-GCC: inputs/zero-width-peer.c
#include <assert.h>

#include "inputs/zero-width.h"

int main(void) { assert(subtract((union either){5.5}, (struct both){1.25}, 2).value == 2.25); }
