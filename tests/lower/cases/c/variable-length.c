// Variable-length arrays: their strides, and their storage, which each round of a loop gives back.
#include "../check.h"

static int corner(int rows, int columns, int grid[rows][columns]) { return grid[rows - 1][columns - 1]; }

int main(void) {
  int n = 3;
  int grid[n][n + 1];
  n = 100;
  for (int i = 0; i < 12; ++i) grid[i / 4][i % 4] = i;
  CHECK(sizeof grid == 48 && corner(3, 4, grid) == 11 && &grid[2] - &grid[0] == 2);
  __auto_type row = grid;
  CHECK((*++row)[0] == 4);

  for (int i = 0; i < 10000; ++i) {
    volatile char large[n * 1000];
    large[0] = 1;
    if (large[0]) continue;
  }
  int rounds = 0;
again:;
  volatile char large[n * 1000];
  large[0] = 0;
  if (++rounds < 10000) goto again;
}
