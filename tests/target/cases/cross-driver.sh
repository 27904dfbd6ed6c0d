# Choosing AArch64, finding its libraries, and refusing what belongs to x86-64.
source "$ROOT/tests/support/script.sh"
cc=aarch64-linux-gnu-quern-cc
run() { qemu-aarch64 -L /usr/aarch64-linux-gnu "$@"; }

test "$($cc -dumpmachine)" = aarch64-linux-gnu
test "$(quern cc -target arm64-unknown-linux-gnu -dumpmachine)" = aarch64-linux-gnu
test "$($cc --target=x86_64-pc-linux-gnu -dumpmachine)" = x86_64-linux-gnu
fails 'the targets are' quern cc --target=riscv64-linux-gnu -dumpmachine
fails 'the targets are' quern cc --target=aarch64-linux-musl -dumpmachine

echo '#include <iostream>
int main() { try { throw 1.5L; } catch (long double value) { std::cout << value << " " << int(char(-1)) << "\n"; } }' >main.cpp
aarch64-linux-gnu-quern-c++ -c main.cpp
for kind in -pie -no-pie -static; do
  aarch64-linux-gnu-quern-c++ $kind main.o -o program
  test "$(run ./program)" = '1.5 255'
done

echo '#include <stdio.h>
int main(void) { return puts("hello") < 0; }' >main.c
for option in -mavx2 -m64 -masm=intel -mno-red-zone -march=x86-64-v2 -march=armv8-a+avx -mcpu=skylake -fcf-protection \
  -mcmodel=large -mbig-endian; do
  fails "unsupported option '$option'" $cc $option -c main.c
done
fails 'it is for AArch64' quern cc --target=x86_64-linux-gnu -mcpu=cortex-a53 -c main.c
for header in immintrin.h cpuid.h; do fails 'only on x86-64' $cc -include $header -c main.c; done
fails 'cannot run code for aarch64' quern run --target=aarch64-linux-gnu main.c

mkdir empty
fails libc6-dev-arm64-cross $cc --sysroot="$PWD/empty" -c main.c
$cc -c main.c
fails libc6-dev-arm64-cross $cc --sysroot="$PWD/empty" main.o

# A sysroot has the layout of an AArch64 machine.
mkdir -p root/usr/lib/aarch64-linux-gnu
ln -s /usr/aarch64-linux-gnu/include root/usr/include
ln -s /usr/aarch64-linux-gnu/lib/{crt?.o,libc.a} root/usr/lib/aarch64-linux-gnu/
$cc --sysroot="$PWD/root" -static main.c -o program
test "$(run ./program)" = hello
