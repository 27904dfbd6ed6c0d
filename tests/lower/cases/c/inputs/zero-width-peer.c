#include "zero-width.h"

union either subtract(union either a, struct both b, double c) { return (union either){a.value - b.value - c}; }
