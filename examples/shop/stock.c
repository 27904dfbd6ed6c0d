#include "stock.h"

int in_stock;

void deliver(int crates) { in_stock += crates * BOTTLES_PER_CRATE; }

int sell(int bottles) {
  int sold = bottles < in_stock ? bottles : in_stock;
  in_stock -= sold;
  return sold;
}
