// OPTIONS: -std=c++20
#include "coroutine-destroyed-midway.cpp"

Job sized(int count) {  // error: a variable-length array in a coroutine
  int cells[count];
  cells[0] = co_await Number();
}
