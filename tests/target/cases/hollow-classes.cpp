// Large classes that hold no data pass between Quern and g++.
// WITH-GCC: inputs/hollow-classes.cpp
#include "inputs/hollow-classes.h"

Padding quern_makes(int value, int* copy) { return *copy = value, Padding(); }

int main() {
  int copy = 0;
  gcc_makes(7, &copy);
  return copy != 7 || gcc_takes({}, {{1, 2, 30}}, {}, 12) != 42 || gcc_calls_back() != 9;
}
