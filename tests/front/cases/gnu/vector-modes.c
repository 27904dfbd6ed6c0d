// MODE: compile
typedef int Words __attribute__((mode(V4SI)));
typedef unsigned Bytes __attribute__((mode(__V16QI__)));
typedef float Pair __attribute__((mode(V2DF)));
typedef int Odd __attribute__((mode(V3SI)));  // error: vector

_Static_assert(__builtin_types_compatible_p(Words, int __attribute__((vector_size(16)))), "");
_Static_assert(__builtin_types_compatible_p(Bytes, unsigned char __attribute__((vector_size(16)))), "");
_Static_assert(__builtin_types_compatible_p(Pair, double __attribute__((vector_size(16)))), "");
