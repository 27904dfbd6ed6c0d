#include "empty-arrays.h"

double sum(struct Empty empty, struct Flexible flexible, struct Nested nested, struct Other other, union Hollow hollow) {
  return empty.value + flexible.first + flexible.second + nested.value + other.value + hollow.value;
}
