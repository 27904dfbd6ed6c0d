# Each kind of image gets the right start files and libraries.
source "$ROOT/tests/support/script.sh"

printf '#include <stdio.h>\nint answer(void);\nint main(void) { printf("%%d\\n", answer()); }\n' >main.c
echo 'int answer(void) { return 42; }' >answer.c
for mode in -pie '-fno-pie -no-pie' -static -static-pie -static-libgcc; do
  quern cc $mode main.c answer.c -o program
  test "$(./program)" = 42
done

mkdir lib
quern cc -shared -fPIC answer.c -Wl,-soname,libanswer.so -o lib/libanswer.so
LIBRARY_PATH=lib quern cc main.c -l answer -Xlinker -rpath -Xlinker '$ORIGIN/lib' -o program
test "$(./program)" = 42

quern cc -r main.c answer.c -o joined.o
quern cc joined.o -o program
test "$(./program)" = 42

mkdir empty
fails 'package libc6-dev' quern cc --sysroot=empty answer.c
