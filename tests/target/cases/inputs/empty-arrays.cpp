#include "empty-arrays.c"
