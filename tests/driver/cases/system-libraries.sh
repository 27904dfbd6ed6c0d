# What is missing is named by its package, and the newest libstdc++ is used whatever its version.
source "$ROOT/tests/support/script.sh"

triple=$(quern cc -dumpmachine)
gcc_dir=$(dirname "$(quern cc -print-file-name=crtbeginS.o)")
version=${gcc_dir##*/}
mkdir -p "root/usr/lib/gcc/$triple" root/usr/include
echo 'int main(void) { return 0; }' >bare.c
printf '#include <stdio.h>\nint main(void) { return 0; }\n' >main.c
cat >main.cpp <<'END'
#include <string>
// libstdc++ 14 and later take these to mean that _Float32 and its kin are types of their own.
#if defined __FLT32_DIG__ || defined __FLT64_DIG__ || defined __FLT128_DIG__
#error
#endif
int main() { return std::to_string(12) != "12"; }
END

fails libc6-dev quern cc --sysroot=root -c main.c
fails libc6-dev quern cc --sysroot=root bare.c

find /usr/include -mindepth 1 -maxdepth 1 ! -name c++ ! -name "$triple" -exec ln -s -t root/usr/include {} +
mkdir "root/usr/include/$triple"
find "/usr/include/$triple" -mindepth 1 -maxdepth 1 ! -name c++ -exec ln -s -t "root/usr/include/$triple" {} +
ln -s "/usr/lib/$triple" root/usr/lib/
ln -s /lib /lib64 root/
fails libgcc-12-dev quern cc --sysroot=root main.c

mkdir "root/usr/lib/gcc/$triple/100"
ln -s "$gcc_dir"/{crt*.o,libgcc*} "root/usr/lib/gcc/$triple/100"
quern cc --sysroot=root main.c
fails libstdc++-12-dev quern c++ --sysroot=root -c main.cpp
fails libstdc++-12-dev quern c++ --sysroot=root main.c

mkdir -p root/usr/include/c++/9 "root/usr/include/$triple/c++"
echo '#error too old' >root/usr/include/c++/9/cstddef
ln -s "/usr/include/c++/$version" root/usr/include/c++/99
ln -s "/usr/include/$triple/c++/$version" "root/usr/include/$triple/c++/99"
ln -s "$gcc_dir" "root/usr/lib/gcc/$triple/99"
quern c++ --sysroot=root -MD main.cpp -o program
has /99/string program.d
./program
