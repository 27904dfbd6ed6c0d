./configure
# Unless it recognizes the compiler, configure hands the shared library to `cc`.
grep "^LDSHARED=$CC " Makefile
make -j"$JOBS"
make check test64
