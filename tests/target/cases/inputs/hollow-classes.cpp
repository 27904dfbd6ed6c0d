#include "hollow-classes.h"

Hollow gcc_makes(int value, int* copy) { return *copy = value, Hollow(); }
long gcc_takes(Padding, Large large, Hollow, long last) { return large.values[2] + last; }

long gcc_calls_back() {
  int copy = 0;
  quern_makes(9, &copy);
  return copy;
}
