#include <stdio.h>

#include "stock.h"

int main(void) {
  deliver(2);
  int sold = sell(5);
  printf("Sold %d bottles, %d left\n", sold, in_stock);
  return 0;
}
