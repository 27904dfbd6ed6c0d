// Vectors of 16 bytes are values, and those of other sizes are in memory; both behave alike.
#include "../check.h"

#define EXERCISE(T, N)                                                        \
  {                                                                           \
    typedef T V __attribute__((vector_size(N * sizeof(T))));                  \
    V a, b = {1, 2};                                                          \
    for (int i = 0; i < N; ++i) a[i] = i + 1;                                 \
    V c = a * a - b + 1;                                                      \
    __auto_type less = a < c;                                                 \
    __auto_type reverse = less;                                               \
    for (int i = 0; i < N; ++i) reverse[i] = N - 1 - i;                       \
    V d = -__builtin_shuffle(a, reverse);                                     \
    a += a;                                                                   \
    for (int i = 0; i < N; ++i) {                                             \
      CHECK(c[i] == (i + 1) * (i + 1) - (i < 2 ? i + 1 : 0) + 1);             \
      CHECK(less[i] == -(i > 0) && d[i] == i - N && a[i] == 2 * (i + 1));     \
    }                                                                         \
  }

typedef int Ints __attribute__((vector_size(16)));
typedef float Floats __attribute__((vector_size(16)));
typedef short Shorts __attribute__((vector_size(8)));

static Shorts shifted(Shorts v) { return v << 2; }

int main(void) {
  EXERCISE(int, 4) EXERCISE(int, 2) EXERCISE(short, 8) EXERCISE(signed char, 4)
  EXERCISE(float, 4) EXERCISE(double, 4) EXERCISE(long, 8)
  Ints i = {1, -2, 3, 4};
  CHECK(__builtin_convertvector(i, Floats)[1] == -2 && shifted(__builtin_convertvector(i, Shorts))[3] == 16);
  CHECK(((Ints)(Floats){1})[0] == 0x3f800000 && __builtin_shuffle(i, i * 2, (Ints){7, 0, 5, 2})[2] == -4);
  CHECK((long)(Shorts){1, 0, 0, 1} == 0x1000000000001);
}
