# Branches that reach across a function of over a megabyte, and objects beyond every range of an offset.
TRIPLE=aarch64-linux-gnu
source "$ROOT/tests/codegen/target.sh"
cat >far.c <<'END'
#define TEN(x) x x x x x x x x x x
volatile long cell;
__attribute__((noipa)) int far(long bits, long other) {
  int trips = 0;
  do {
    if (bits & 4) { TEN(TEN(TEN(cell = 0x123456789abcdef; cell = 0x0fedcba987654321; cell = 0x1111222233334445; cell++;))) }
    if (other) {
      if (bits > other) { TEN(TEN(TEN(TEN(cell += cell; cell ^= cell; cell += 1; cell -= cell; cell = 7;)))) }
    }
    WITH_ASM;
  } while (++trips < 2);
  return trips + cell;
}
__attribute__((noipa)) void touch(void* object) {}
#define FRAME(name, size, dynamic)                                           \
  __attribute__((noipa)) int name(int n, ...) {                              \
    struct { char pad[size]; short s; long a, b; char bytes[77]; } x, y;     \
    _Alignas(64) long aligned = n;                                           \
    char* extra = dynamic ? __builtin_alloca(n) : x.pad;                     \
    __builtin_va_list list;                                                  \
    __builtin_va_start(list, n);                                             \
    __builtin_memset(x.bytes, 3, sizeof x.bytes);                            \
    x.a = n, x.b = n + 1, x.s = -2, x.pad[n] = 4, *extra = 1;                \
    touch(&x), touch(&aligned);                                              \
    __builtin_memcpy(y.bytes, x.bytes, sizeof x.bytes);                      \
    touch(&y);                                                               \
    return x.a + x.b + x.s + x.pad[n] + y.bytes[76] + *extra + aligned +     \
           __builtin_va_arg(list, int) + __builtin_va_arg(list, double);     \
  }
FRAME(small, 300, 0) FRAME(medium, 40001, 0) FRAME(moving, 5001, 1) FRAME(huge, 20000001, 0) FRAME(both, 20000001, 1)
int main(void) {
  if (far(0, 0) != 2 || far(4, 1) != 9 || far(1, 2) != 9) return 1;
  int (*const functions[])(int, ...) = {small, medium, moving, huge, both};
  for (int i = 0; i < 5; i++) {
    if (functions[i](10, 100, 1000.0) != 1137) return 2 + i;
  }
}
END
export QEMU_STACK_SIZE=64M
for options in '-O0 -DWITH_ASM' '-O2 -DWITH_ASM=' '-O2 -DWITH_ASM=asm("nop") -fstack-protector-all -fstack-clash-protection'; do
  ours -w $options far.c -o far
  run ./far
done
