# The emulator enforces landing pads in a library whose objects are all marked, and checks signed return addresses.
source "$ROOT/tests/support/script.sh"

cat >guarded.cpp <<'END'
#include <setjmp.h>
int from_gcc(int);
static jmp_buf place;
[[gnu::noinline]] static int leave(int how) { how ? throw how : longjmp(place, 1); return 0; }
[[gnu::noinline]] static bool has_plain_return() { return from_gcc(0) + ((unsigned long)__builtin_return_address(0) >> 48) == 1; }
int pass_on(int (*next)(int), int value) { return next(value); }
int guarded(int key) {
  static void* const labels[] = {&&catches, &&jumps, &&switches};
  goto* labels[key > 2 ? 2 : key];
catches:
  try { return leave(7); } catch (int thrown) { return thrown; }
jumps:
  return setjmp(place) ? has_plain_return() : leave(0);
switches:
  switch (key) {
  case 2: return from_gcc(1);
  case 3: return from_gcc(5) * 3;
  case 4: return pass_on(from_gcc, key);
  case 5: return from_gcc(9) - 1;
  case 6: return from_gcc(2) ^ 4;
  }
  return 0;
}
END
echo 'int from_gcc(int value) { return value + 1; }' >peer.cpp
echo 'int guarded(int); int main() { return !(guarded(0) == 7 && guarded(1) == 1 && guarded(3) == 18 && guarded(4) == 5); }' >main.cpp
aarch64-linux-gnu-g++ -O2 -fPIC -mbranch-protection=standard -c peer.cpp
for level in -O0 -O2; do
  aarch64-linux-gnu-quern-c++ $level -fPIC -mbranch-protection=standard -shared -nostartfiles guarded.cpp peer.o -o guarded.so
  readelf -n guarded.so | has 'BTI, PAC'
  quern dump -d guarded.so | has autiasp
  aarch64-linux-gnu-quern-c++ main.cpp ./guarded.so -o program
  qemu-aarch64 -cpu max -L /usr/aarch64-linux-gnu ./program
done
