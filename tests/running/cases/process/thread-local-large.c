// OPTIONS: -pthread
#define SIZE 100000
#include "thread-local.c"
