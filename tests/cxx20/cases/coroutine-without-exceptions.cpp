// OPTIONS: -std=c++20 -fno-exceptions
#include "coroutine-destroyed-midway.cpp"
