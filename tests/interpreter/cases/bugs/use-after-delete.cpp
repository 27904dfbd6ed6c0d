// COMMAND: ../inputs/each-bug use-after-delete.cpp 3
#include "../inputs/bug.h"

struct Shape {
  virtual ~Shape() {}
  virtual int sides() const { return 0; }
};

int main(int argc, char** argv) {
  Shape* shape = new Shape;
  if (BUG(1)) delete shape;
  const int sides = shape->sides();
  int* numbers = new int[3];
  numbers[0] = 0;
  if (numbers[BUG(2)]) return 1;
  delete[] numbers;
  if (BUG(3)) delete[] numbers;
  return sides;
}
// SKIP-ENGINE: sanitized the sanitizer allocates for new and strdup, and would stop the program first
