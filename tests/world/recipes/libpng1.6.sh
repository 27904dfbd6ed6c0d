# packages: zlib1g-dev
./configure --enable-intel-sse --disable-static
make -j"$JOBS" check TESTS="tests/pngimage-quick tests/pngtest-all tests/pngunknown-save tests/pngvalid-standard"
