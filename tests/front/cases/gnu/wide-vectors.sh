# With AVX, vectors of 32 bytes cross calls and inline assembly in ymm registers, as they do with gcc.
source "$ROOT/tests/support/script.sh"
has '^flags.* avx2' /proc/cpuinfo || exit 0

cat >both.c <<'END'
typedef int V __attribute__((vector_size(WIDTH)));
typedef struct { V only[1]; } Wrapped;
typedef union { V whole; int lanes[WIDTH / 4]; } InMemory;
#define DECLARE(p) \
  V p##add(V, V); \
  double p##mixed(long, V, double, InMemory, Wrapped, long, long, long, long, long, long); \
  Wrapped p##ten(V, V, V, V, V, V, V, double, V, V); \
  int p##listed(int, ...);
DECLARE(a_) DECLARE(b_)
#define JOIN(a, b) a##b
#define NAME(a, b) JOIN(a, b)
TARGET V NAME(OWN, add)(V a, V b) { return a + b; }
TARGET double NAME(OWN, mixed)(long i, V a, double d, InMemory m, Wrapped w, long j, long k, long l, long n, long o, long p) {
  return i + a[7] * d + m.lanes[6] + w.only[0][5] + j + k + l + n + o + p * 100;
}
TARGET Wrapped NAME(OWN, ten)(V a, V b, V c, V d, V e, V f, V g, double h, V i, V j) {
  return (Wrapped){{NAME(OTHER, add)(a + b + c + d + e + f, g * (int)h) + i * 3 - j}};
}
TARGET int NAME(OWN, listed)(int n, ...) {
  __builtin_va_list list;
  __builtin_va_start(list, n);
  return __builtin_va_arg(list, V)[n];
}
TARGET int NAME(OWN, fails)(void) {
  V v = {1, 2, 3, 4, 5, 6, 7, 8}, (*volatile add)(V, V) = NAME(OTHER, add), sum = v, product;
  __asm__("vpaddd %2, %[v], %0; vpmulld %0, %[v], %1" : "+&x"(sum), "=x"(product) : "xm"(v + 1), [v] "x"(v));
  __asm__("" : "=x"(v) : "0"(v));
  return add(v, sum)[7] != 25 || product[6] != 105 || NAME(OTHER, listed)(5, v) != 6 ||
         NAME(OTHER, mixed)(1, v, .5, (InMemory){v}, (Wrapped){{v}}, 1, 1, 1, 1, 1, 2) != 223 ||
         NAME(OTHER, ten)(v, v, v, v, v, v, v + 1, 2, v + 2, v).only[0][7] != 88;
}
END
echo 'int a_fails(void), b_fails(void); int main(void) { return a_fails() || b_fails(); }' >main.c
check() {
  gcc -O1 -Wno-psabi -c -DOWN=a_ -DOTHER=b_ "$@" both.c -o theirs.o
  for level in -O0 -O2; do
    quern cc $level -fstack-protector-strong -DOWN=b_ -DOTHER=a_ "$@" both.c main.c theirs.o
    ./a.out
  done
}
check -DWIDTH=32 -DTARGET= -mavx2
check -DWIDTH=32 '-DTARGET=__attribute__((target("avx2")))'
if has '^flags.* avx512f' /proc/cpuinfo; then check -DWIDTH=64 -DTARGET= -mavx512f; fi
quern cc -c -DOWN=a_ -DOTHER=b_ -DWIDTH=64 -DTARGET= -mavx512f both.c
objdump -d both.o | has 'vmovups .*%zmm6'
