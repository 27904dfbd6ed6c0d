# The benchmarks' scripts must print what they print on this machine.
$CC $CFLAGS -DLUA_USE_LINUX $(ls src/*.c | grep -v luac.c) -lm -o lua
gcc -DLUA_USE_LINUX $(ls src/*.c | grep -v luac.c) -lm -o native
for script in "$ROOT"/bench/workloads/*.lua; do diff <($RUN ./lua "$script") <(./native "$script"); done
